"""Draw a development list of abstract nouns in classes from WordNet 3.0, and print it as a table.

A class is a synset, and its members are the nouns whose first sense lies below it. No word of AP-402 takes part.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import lexspace

# WordNet's lexicographer files: act, attribute, cognition, communication, event, feeling, motive, phenomenon,
# possession, process, quantity, relation, state and time.
ABSTRACT = {4, 7, 9, 10, 11, 12, 16, 19, 21, 22, 23, 24, 26, 28}
CLASSES, MEMBERS, MOST_CANDIDATES = 24, 20, 80
LEAST_FREQUENCY = 10


def records(path):
    return [line.split() for line in path.read_text().splitlines() if not line.startswith(" ")]


def read_synsets(wordnet):
    """For each abstract synset, its name and its hypernyms."""
    synsets = {}
    for fields in records(wordnet / "data.noun"):
        pointers = fields[: fields.index("|")]
        if int(fields[1]) in ABSTRACT:
            synsets[fields[0]] = fields[4], [pointers[at + 1] for at, mark in enumerate(pointers) if mark == "@"]
    return synsets


def ancestors(synsets, synset):
    if synset not in synsets:
        return set()
    return {synset}.union(*(ancestors(synsets, parent) for parent in synsets[synset][1]))


def draw(wordnet, allowed, seed):
    synsets, members = read_synsets(wordnet), defaultdict(set)
    for fields in records(wordnet / "index.noun"):
        word, first_sense = fields[0], fields[-int(fields[2])]
        if word in allowed:
            for synset in ancestors(synsets, first_sense):
                members[synset].add(word)

    chance = random.Random(seed)
    candidates = sorted(synset for synset, words in members.items() if MEMBERS <= len(words) <= MOST_CANDIDATES)
    chance.shuffle(candidates)
    classes, taken = {}, set()
    for synset in candidates:
        if len(classes) < CLASSES and not members[synset] & taken:
            taken |= members[synset]
            classes[f"{synsets[synset][0]} {synset}"] = chance.sample(sorted(members[synset]), MEMBERS)
    return classes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder of data.noun and index.noun")
    parser.add_argument("space", help="built from the Wikipedia corpus; rare words are not drawn")
    parser.add_argument("ap402", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    nouns = lexspace.words(given.space, pos="NOUN", top=100_000).words
    allowed = set(nouns.filter(nouns["count"] >= LEAST_FREQUENCY)["word"])
    allowed -= {line.split("\t")[0] for line in given.ap402.read_text().splitlines()}
    print("word\tcategory")
    for name, words in draw(given.wordnet, allowed, given.seed).items():
        print("\n".join(f"{word}\t{name}" for word in sorted(words)))


if __name__ == "__main__":
    main()
