import numpy as np

from lexspace.space.weights import WEIGHTS


class Vectoriser:
    def __init__(self, counts, recipe, cache):
        self.counts, self.recipe, self.cache = counts, recipe, cache
        self.chosen = counts.select(recipe.contexts)

    def weighted(self, words):
        return self.counts.weighted(words, self.chosen, WEIGHTS[self.recipe.weight])

    def vectors(self, words, dense):
        cells = self.weighted(words)
        kept, rows = np.unique(cells.rows, return_inverse=True)
        columns, own = np.unique(cells.columns, return_inverse=True)
        named = cells._replace(rows=rows, columns=own).matrix(len(kept), len(columns))
        return kept, named, named, columns
