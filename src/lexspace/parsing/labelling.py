"""spaCy's taggers, attribute ruler and lemmatizers, run on whole columns or once for each kind of token."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDS
from spacy.strings import get_string_id
from spacy.tokens import Doc

from lexspace.arrays import Bools, Ints
from lexspace.parsing.columns import LABELS, DocColumns, Shortcut, combinations, require

_RULE_COLUMNS = ("ORTH", "LOWER", "NORM", "TAG", "POS", "LEMMA", "DEP")
_BLOCK = 512  # tokens that are scored together; there can be thousands of classes


def tagger(component: Any) -> Shortcut:
    guess = _classifier(component)
    tags = _hashes(component.vocab.strings.add(label) for label in component.labels)
    return lambda batch: _assign(component, batch["TAG"], tags[guess(batch)])


def morphologizer(component: Any) -> Shortcut:
    require(not component.cfg["extend"])
    guess, config = _classifier(component), component.cfg
    features = _hashes(component.vocab.morphology.add(config["labels_morph"][label]) for label in component.labels)
    parts_of_speech = _hashes(config["labels_pos"][label] for label in component.labels)

    def step(batch: DocColumns) -> None:
        guessed = guess(batch)
        _assign(component, batch["MORPH"], features[guessed])
        _assign(component, batch["POS"], parts_of_speech[guessed])

    return step


def edit_tree_lemmatizer(component: Any) -> Shortcut:
    require(component.top_k == 1 and component.backoff == "orth" and not component.overwrite)
    guess, strings, trees = _classifier(component), component.vocab.strings, _hashes(component.labels)

    @cache
    def lemma(orth: int, tree: int) -> int:
        edited = component.trees.apply(tree, strings[orth])
        return orth if edited is None else strings.add(edited)

    return lambda batch: _fill(batch["LEMMA"], lemma, batch["ORTH"], trees[guess(batch)])


def rule_lemmatizer(component: Any) -> Shortcut:
    """For lemmatizers that see no more of a token than its form, part of speech and features."""
    require(not component.overwrite)
    vocab = component.vocab
    known_lemmas = component.lookups.get_table("lemma_index", {})
    for pos, lemmas in list(known_lemmas.items()):
        known_lemmas[pos] = frozenset(lemmas)  # spaCy searches a list of thousands for each candidate

    known: dict[tuple[int, ...], int] = {}

    def step(batch: DocColumns) -> None:
        rows, kind_of = combinations(batch["ORTH"], batch["POS"], batch["MORPH"])
        kinds = list(zip(*(batch[name][rows].tolist() for name in ("ORTH", "POS", "MORPH")), strict=True))
        if new := [kind for kind in kinds if kind not in known]:
            doc = Doc(vocab, [vocab.strings[orth] for orth, _, _ in new])
            labels: Any = np.array(new, np.uint64)[:, 1:].copy()
            doc.from_array(["POS", "MORPH"], labels)
            for kind, token in zip(new, doc, strict=True):
                known[kind] = vocab.strings.add(component.lemmatize(token)[0])
        lemmas = _hashes(map(known.__getitem__, kinds))
        np.copyto(batch["LEMMA"], lemmas[kind_of], where=batch["LEMMA"] == 0)

    return step


class _Rule(NamedTuple):
    tests: list[tuple[int, Callable[[DocColumns, Any], Bools]]]  # each with its token's place in the pattern
    length: int
    target: int  # the place of the token that is changed
    values: dict[str, int]

    def targets(self, batch: DocColumns, tokens_left: Ints) -> Ints:
        (place, test), *others = self.tests
        starts = np.flatnonzero(test(batch, slice(place, None)))
        starts = starts[tokens_left[starts] >= self.length]
        for place, test in others:
            starts = starts[test(batch, starts + place)]
        return starts + self.target


def attribute_ruler(component: Any) -> Shortcut:
    names = {IDS[name]: name for name in LABELS}
    rules = []
    for rule, values in zip(component.patterns, component.attrs, strict=True):
        require(set(values) <= set(names))
        for pattern in rule["patterns"]:
            require(any(pattern) and rule["index"] in range(-len(pattern), len(pattern)))
            tests = [(place, _test(*item)) for place, token in enumerate(pattern) for item in token.items()]
            named = {names[attribute]: value for attribute, value in values.items()}
            rules.append(_Rule(tests, len(pattern), rule["index"] % len(pattern), named))

    def step(batch: DocColumns) -> None:
        tokens_left = np.repeat(batch.bounds[1:], np.diff(batch.bounds)) - np.arange(len(batch))  # in each one's text
        # Every rule sees the tokens as they were; then later rules overwrite earlier ones.
        targets = [rule.targets(batch, tokens_left) for rule in rules]
        for rule, tokens in zip(rules, targets, strict=True):
            for name, value in rule.values.items():
                batch[name][tokens] = value

    return step


def _test(name: str, wanted: Any) -> Callable[[DocColumns, Any], Bools]:
    """One condition of a `Matcher` pattern, as a function of a batch and some of its rows."""
    if name == "IS_SPACE" and isinstance(wanted, bool):
        return lambda batch, rows: batch[name][rows] == wanted
    require(name in _RULE_COLUMNS)
    if isinstance(wanted, str):
        code = get_string_id(wanted)
        return lambda batch, rows: batch[name][rows] == code
    require(isinstance(wanted, dict) and len(wanted) == 1)
    ((operator, operand),) = wanted.items()
    if operator in ("IN", "NOT_IN"):
        codes = _hashes(map(get_string_id, operand))
        return lambda batch, rows: (batch[name][rows] == codes[:, None]).any(axis=0) == (operator == "IN")
    require(operator == "REGEX" and isinstance(operand, str))
    search = re.compile(operand).search
    verdicts: dict[int, bool] = {}

    def matches(batch: DocColumns, rows: Any) -> Bools:
        codes, code_of = np.unique(batch[name][rows], return_inverse=True)
        for code in set(codes.tolist()).difference(verdicts):
            verdicts[code] = bool(search(batch.vocab.strings[code]))
        return np.fromiter(map(verdicts.__getitem__, codes.tolist()), bool)[code_of]

    return matches


def _classifier(component: Any) -> Callable[[DocColumns], Ints]:
    require(component.model.name == "tok2vec-listener>>with_array(softmax)")
    softmax = component.model.get_ref("softmax")
    weights, bias = softmax.get_param("W").T, softmax.get_param("b")

    def guess(batch: DocColumns) -> Ints:
        blocks = np.array_split(batch.vectors, len(batch) // _BLOCK + 1)
        return np.concatenate([(block @ weights + bias).argmax(axis=1) for block in blocks])

    return guess


def _hashes(codes: Any) -> Ints:
    return np.fromiter(codes, np.uint64)


def _assign(component: Any, column: Ints, values: Ints) -> None:
    np.copyto(column, values, where=component.cfg["overwrite"] or column == 0)


def _fill(column: Ints, function: Callable[..., int], *arguments: Ints) -> None:
    """Fill a column's gaps, calling `function` once for each combination of arguments."""
    rows, kind_of = combinations(*arguments)
    values = _hashes(map(function, *(argument[rows].tolist() for argument in arguments)))
    np.copyto(column, values[kind_of], where=column == 0)
