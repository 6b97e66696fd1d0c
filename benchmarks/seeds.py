"""More of a class from three seeds, beside the mean vector in en_core_web_lg; and the automatic number of classes."""

import random

import numpy as np
import polars as pl
from common import build, corpus_files, options, scratch, table

import lexspace

LISTS = ("wordnet-dev", "bless-dev")
SEEDS, TOP, DRAWS = 3, 20, 3
SEARCHED = 10_000  # neighbours among all words; a candidate that is not among them is a miss


def read_classes(given, name):
    listed = pl.read_csv(given.data / "categories" / f"{name}.tsv", separator="\t")
    return [own[:, 0].to_list() for own in listed.partition_by(listed.columns[1])]


def precision(space, suffix, classes, candidates):
    """Among the candidates, which are the list's other words. Small classes cannot fill all twenty places."""
    draw, hits = random.Random(0), []
    for members in classes:
        for _ in range(DRAWS):
            seeds = draw.sample(members, SEEDS)
            nearest = space.most_similar([word + suffix for word in seeds], SEARCHED).neighbours["word"]
            ranked = nearest.filter(nearest.is_in(list(candidates))).head(TOP)
            hits.append(ranked.is_in(members).sum() / TOP)
    return float(np.mean(hits))


def seed_row(given, name, ours, peer):
    classes = read_classes(given, name)
    known = {word for members in classes for word in members if f"{word}/NOUN" in ours and word in peer}
    classes = [own for members in classes if len(own := [word for word in members if word in known]) > SEEDS]
    found = peer.vectors(sorted(known))
    scores = (
        precision(ours, "/NOUN", classes, known),
        precision(lexspace.Space.from_arrays(found.names, found.matrix), "", classes, known),
    )
    return [name, *scores, f"{scores[0] / scores[1]:.2f}x"]


def k_rows(given, name, space):
    """For the whole list, and for random choices of its classes."""
    classes, draw = read_classes(given, name), random.Random(0)
    for size in (3, 6, 12, len(classes)):
        lists = [draw.sample(classes, size) for _ in range(DRAWS if size < len(classes) else 1)]
        found = [lexspace.cluster(space, [word for own in some for word in own]).clusters.height for some in lists]
        yield [name, size, ", ".join(map(str, found))]


def main():
    given = options(__doc__)
    with scratch() as folder:
        build(corpus_files(given), path := folder / "s")
        ours, peer = lexspace.load(path), lexspace.load("spacy:en_core_web_lg")
        header = [f"Precision at {TOP}", "lexspace", "`en_core_web_lg`", "Ratio"]
        print(table(header, [seed_row(given, name, ours, peer) for name in LISTS]))
        print(table(["List", "True k", "Chosen k"], [row for name in LISTS for row in k_rows(given, name, ours)]))


if __name__ == "__main__":
    main()
