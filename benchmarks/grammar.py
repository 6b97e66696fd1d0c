"""The graph against the enhanced dependencies of English EWT, and spaCy's parse against the treebank's own."""

import lzma
from collections import Counter
from typing import NamedTuple

import numpy as np
import spacy
from common import options, scratch, table
from spacy.tokens import Doc

import lexspace
from lexspace.building.settings import LARGEST_PART
from lexspace.contexts.arcs import collocate_of, relation_of, target_of
from lexspace.contexts.definitions import read_definitions
from lexspace.contexts.extraction import extract
from lexspace.contexts.names import NameList
from lexspace.corpus.pieces import pieces
from lexspace.corpus.reading import read_batch
from lexspace.corpus.sniffing import annotated_file
from lexspace.corpus.tags import PROPN

DEFINITIONS = read_definitions("syntax")
SUBJECTS = ("subject_of", "is", "is_a", "is_not", "is_not_a")
KINDS = ("subjects", "objects", "simple prepositions", "controlled subjects", "prepositions of several words")
ONE_WAY = (*SUBJECTS, "object_of", "indirect_object_of", "adjective", "possessor", "modifier", "and_or", "{}_X")


class Word(NamedTuple):
    form: str
    lemma: str
    pos: str
    head: int
    label: str
    enhanced: list[tuple[int, str]]
    space: bool


def read_words(path):
    """All words of a treebank, with heads counted through the whole file, and each sentence's start."""
    words, starts = [], []
    for line in lzma.decompress(path.read_bytes()).decode().split("\n"):
        cells = line.split("\t")
        if not cells[0].isdigit():
            continue
        if cells[0] == "1":
            starts.append(len(words))
        edges = [edge.split(":", 1) for edge in cells[8].split("|") if ":" in edge]
        enhanced = [(starts[-1] + int(head) - 1, label) for head, label in edges if head.isdigit() and head != "0"]
        head = starts[-1] + int(cells[6]) - 1 if cells[6] != "0" else -1
        words.append(Word(*cells[1:4], head, cells[7], enhanced, "SpaceAfter=No" not in cells[9]))
    return words, starts


def arcs(*paths):
    """(token, relation, marker, collocate's token), as a build would count them."""
    batch = read_batch([piece for path in paths for piece in pieces(annotated_file(path), LARGEST_PART)])
    found = extract(batch, DEFINITIONS, NameList([]))
    relations = [(DEFINITIONS[number].name, marker) for number, marker in found.relations]
    # Schemes differ on which token of a name is its head, so a name goes by its first.
    tokens = np.arange(len(batch.heads))
    tokens -= found.units.before[found.units.type_ids] * (found.units.pos == PROPN)
    targets, ends = tokens[target_of(found.arcs)].tolist(), tokens[collocate_of(found.arcs)].tolist()
    numbers = relation_of(found.arcs).tolist()
    return {(target, *relations[number], end) for target, number, end in zip(targets, numbers, ends, strict=True)}


def gold_edges(words):
    """For each edge from a common noun that the enhanced graph has: its kind, and what lexspace would call it."""
    with_case = {word.head for word in words if word.label == "case"}
    passive = {word.head for word in words if word.label == "aux:pass"}
    for noun, word in enumerate(words):
        for head, label in word.enhanced if word.pos == "NOUN" else ():
            main, _, marker = label.partition(":")
            if main == "nsubj" and marker != "outer" and head not in with_case:  # "is in the house" says no context
                kind = "controlled subjects" if marker.endswith("xsubj") else "subjects"
                yield kind, (noun, "object" if marker.startswith("pass") or head in passive else "subject", head)
            elif label in ("obj", "iobj"):
                yield "objects", (noun, "object", head)
            elif marker == "agent":
                yield "subjects", (noun, "subject", head)
            elif main in ("obl", "nmod") and marker not in ("", "poss", "unmarked", "desc", "tmod", "npmod"):
                kind = "prepositions of several words" if "_" in marker else "simple prepositions"
                yield kind, (noun, marker.replace("_", " "), head)


def own_edges(words, found):
    for noun, name, marker, head in found:
        if words[noun].pos == "NOUN" and name in (*SUBJECTS, "object_of", "indirect_object_of", "{}_X"):
            yield noun, "subject" if name in SUBJECTS else marker or "object", head


def against_enhanced(words, found):
    with_particle = {word.head for word in words if word.label == "compound:prt"}
    controlled = {at for at, word in enumerate(words) if word.label == "xcomp"}

    def counts(edge):
        head = words[edge[2]]
        return head.pos in ("VERB", "NOUN", "ADJ") and head.lemma != "be" and edge[2] not in with_particle

    def names(edge):
        """The enhanced graph calls a stacked preposition, such as "out of", by one of its words."""
        return {edge, *((edge[0], part, edge[2]) for part in edge[1].split())}

    def kind_of(edge):
        noun, name, head = edge
        if name not in ("subject", "object"):
            return KINDS[4] if " " in name else KINDS[2]
        if name == "subject" and head in controlled and words[noun].head != head:
            return KINDS[3]
        return KINDS[0] if name == "subject" else KINDS[1]

    gold = [(kind, edge) for kind, edge in gold_edges(words) if counts(edge)]
    own = list(filter(counts, own_edges(words, found)))
    in_gold, in_own = {edge for _, edge in gold}, set().union(*map(names, own))
    rows = []
    for kind in KINDS:
        wanted, given = [edge for own_kind, edge in gold if own_kind == kind], [e for e in own if kind_of(e) == kind]
        recall = sum(edge in in_own for edge in wanted) / len(wanted)
        rows.append([kind, len(wanted), recall, sum(bool(names(edge) & in_gold) for edge in given) / len(given)])
    return table(["Edges from common nouns", "In the enhanced graph", "Recall", "Precision"], rows)


def parse_with_spacy(words, starts, folder):
    """Of the treebank's own tokens and sentences."""
    pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
    sentences = [words[start:stop] for start, stop in zip(starts, [*starts[1:], len(words)], strict=True)]
    documents = (
        Doc(
            pipeline.vocab, [w.form for w in own], [w.space for w in own], sent_starts=[True] + [False] * (len(own) - 1)
        )
        for own in sentences
    )
    return lexspace.parse(pipeline.pipe(documents), folder).files


def agreement(annotated, parsed):
    annotated, parsed = ({arc for arc in own if arc[1] in (*ONE_WAY, "pattern_{}")} for own in (annotated, parsed))
    sizes = [Counter(name for _, name, _, _ in own) for own in (annotated, parsed, annotated & parsed)]
    rows = [
        [f"`{name}`", count, 2 * sizes[2][name] / (count + sizes[1][name])] for name, count in sizes[0].most_common()
    ]
    rows.append(["all", len(annotated), 2 * len(annotated & parsed) / (len(annotated) + len(parsed))])
    return table(["Relation", "In the treebank", "F1 of spaCy's"], rows)


def main():
    path = options(__doc__, corpus=False).data / "treebanks" / "en_ewt.conllu.xz"
    words, starts = read_words(path)
    annotated = arcs(path)
    print(against_enhanced(words, annotated))
    with scratch() as folder:
        print(agreement(annotated, arcs(*parse_with_spacy(words, starts, folder))))


if __name__ == "__main__":
    main()
