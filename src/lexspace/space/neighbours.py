import numpy as np
import polars as pl

from lexspace.arrays import largest


def nearest(v, match, most):
    c = v.counts
    w = match.entries[0].row
    words = np.flatnonzero(c.vocabulary.classes() == c.vocabulary.classes(np.array([w]))[0])
    words = words[largest(c.vocabulary.frequencies[words], 1500)]
    words = words[words != w]
    q = v.weighted(np.array([w])).unit()
    d = np.zeros(c.width)
    d[q.columns] = q.values
    cells = v.weighted(words).unit()
    p = cells.values * d[cells.columns]
    s = np.bincount(cells.rows, p)
    best = largest(s, most)
    shared = [c.context_names(cells.columns[cells.rows == b][largest(p[cells.rows == b], 5)]).to_list() for b in best]
    return pl.DataFrame(
        {
            "word": c.vocabulary.spell(words[best]),
            "pos": c.vocabulary.tags(words[best]),
            "similarity": s[best],
            "shared": shared,
        }
    )
