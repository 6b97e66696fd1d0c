"""Counts on random trees equal those of plain Python that follows the definitions."""

import random
from collections import Counter, defaultdict

import pytest
from corpus_samples import build_text, conllu, triples

OPEN = {"NOUN", "VERB", "ADJ", "ADV"}
DEPENDENTS = {
    "VERB": [("NOUN", "nsubj"), ("NOUN", "obj"), ("PRON", "obj"), ("ADV", "advmod"), ("VERB", "advcl")],
    "NOUN": [("ADJ", "amod"), ("NOUN", "compound"), ("NOUN", "nmod:poss"), ("NOUN", "nmod"), ("NOUN", "conj"), ("DET", "det")],
}  # fmt: skip
PAPER = {
    "subject_of": "<subj VERB", "object_of": "<obj VERB", "adjective": ">amod ADJ", "possesses": "<gen NOUN",
    "possessor": ">gen NOUN", "and_or": ">conj NOUN", "is_a": ">pred NOUN", "is": ">pred ADJ",
    "complement_of": "<prep NOUN", "complement_is": "<prep NOUN >pred ADJ", "complement_is_a": "<prep NOUN >pred NOUN",
}  # fmt: skip
PAPER |= {f"compound_{name}": f"<compound NOUN {path}" for name, path in PAPER.items()}
PAPER |= {"modifies": "<compound NOUN", "modifier": ">compound NOUN"}


def random_tree(draw):
    """Words as (lemma, pos, head, label), each head before its dependents."""
    words = []

    def grow(pos, head, label, depth):
        here = len(words)
        words.append((f"{pos.lower()}{draw.randrange(6)}", pos, head, label))
        if label == "nmod":
            words.append(("of", "ADP", here, "case"))
        if label == "root" and pos != "VERB":
            words.append(("be", "AUX", here, "cop"))
            grow("NOUN", here, "nsubj", depth - 1)
        for own_pos, own_label in DEPENDENTS.get(pos, []):
            if depth > 0 and draw.random() < 0.35:
                grow(own_pos, here, own_label, depth - 1)

    grow(draw.choice(["VERB", "VERB", "NOUN", "ADJ"]), None, "root", 4)
    return words


def written(trees):
    return conllu(*(" ".join(f"{w}/{p}/{0 if h is None else h + 1}/{r}" for w, p, h, r in tree) for tree in trees))


def graph(tree):
    def first(at):
        return first(tree[at][2]) if tree[at][3] == "conj" else at

    moves = defaultdict(list)

    def link(head, label, dependent):
        moves[head].append((f">{label}", dependent))
        moves[dependent].append((f"<{label}", head))

    names = {"obj": "obj", "amod": "amod", "compound": "compound", "nmod:poss": "gen", "nmod": "prep"}
    for at in range(len(tree)):
        moves[at] += [(">conj", other) for other in range(len(tree)) if other != at and first(other) == first(at)]
        _, _, head, label = tree[first(at)]
        if label in names:
            link(head, names[label], at)
        elif label == "nsubj" and tree[head][1] == "VERB":
            link(head, "subj", at)
        elif label == "nsubj":
            for predicate in range(len(tree)):
                if first(predicate) == head:
                    link(at, "pred", predicate)
    return moves


def ends(tree, moves, visited, terms):
    if not terms:
        yield visited[-1]
        return
    for move, reached in moves[visited[-1]]:
        if move == terms[0] and terms[1] in ("ANY", tree[reached][1]) and reached not in visited:
            yield from ends(tree, moves, [*visited, reached], terms[2:])


def naive(trees, moves_of, paths, start):
    return Counter(
        (word[0], f"{name}:{tree[end][0]}")
        for tree in trees
        for moves in [moves_of(tree)]
        for at, word in enumerate(tree)
        if start in ("ANY", word[1])
        for name, path in paths.items()
        for end in ends(tree, moves, [at], path.split())
    )


@pytest.fixture(params=range(3))
def trees(request):
    draw = random.Random(request.param)
    return [random_tree(draw) for _ in range(300)]


def test_the_papers_contexts(tmp_path, trees):
    expected = naive(trees, graph, PAPER, "NOUN")
    assert len({context.partition(":")[0] for _, context in expected}) >= 22
    assert triples(build_text(tmp_path, written(trees), contexts="paper")) == expected


def raw_moves(tree):
    moves = defaultdict(list)
    for at, (_, _, head, label) in enumerate(tree):
        if head is not None:
            moves[head].append((f">edge={label}", at))
            moves[at].append((f"<edge={label}", head))
    return moves


def test_every_edge(tmp_path, trees):
    labels = {label for tree in trees for *_, label in tree}
    paths = {
        f"{name}_{label}": f"{way}edge={label} ANY" for label in labels for name, way in (("has", ">"), ("is", "<"))
    }
    assert triples(build_text(tmp_path, written(trees), contexts="edges")) == naive(trees, raw_moves, paths, "ANY")


def test_a_users_long_paths(tmp_path, trees):
    paths = {
        "across": "<edge=nsubj VERB >edge=obj ANY",
        "far": "<edge=compound NOUN <edge=nsubj ANY >edge=obj NOUN >edge=amod ADJ",
    }
    (tmp_path / "own.paths").write_text("".join(f"{name}: NOUN {path}\n" for name, path in paths.items()))
    space = build_text(tmp_path, written(trees), contexts=tmp_path / "own.paths")
    assert triples(space) == naive(trees, raw_moves, paths, "NOUN")


@pytest.mark.parametrize("name", PAPER)
def test_a_path_alone_counts_as_it_does_among_others(tmp_path, trees, name):
    (tmp_path / "own.paths").write_text(f"{name}: NOUN {PAPER[name]}\n")
    space = build_text(tmp_path, written(trees), contexts=tmp_path / "own.paths")
    assert triples(space) == naive(trees, graph, {name: PAPER[name]}, "NOUN")


def test_windows(tmp_path, trees):
    expected = Counter(
        (word[0], f"near:{other[0]}")
        for tree in trees
        for at, word in enumerate(tree)
        for there, other in enumerate(tree)
        if 0 < abs(at - there) <= 6 and {word[1], other[1]} <= OPEN
    )
    assert triples(build_text(tmp_path, written(trees), contexts="window")) == expected


def test_patterns(tmp_path):
    text = conllu(
        "The/DET/_/_ dignity/NOUN/_/_ of/ADP/_/_ the/DET/_/_ human/NOUN/_/_ is/AUX/_/_ great/ADJ/_/_",
        "A/DET/_/_ young/ADJ/_/_ human/NOUN/_/_ was/AUX/_/_ here/ADV/_/_ the/DET/_/_ old/ADJ/_/_ human/NOUN/_/_",
        "is/AUX/_/_",
    )
    expected = {("human", "attribute:dignity"): 1, ("human", "value:young"): 1}
    assert triples(build_text(tmp_path, text, contexts="patterns")) == expected
