"""The constructions that a verb stands in: with a that-clause, with an infinitive, in the passive, and so on."""

from lexspace.compiled import helper
from lexspace.contexts import schemes as role
from lexspace.contexts import traits as trait
from lexspace.contexts.clauses import Arguments, is_gerund, is_infinitive
from lexspace.contexts.tree import COPULAR, NOBODY, QUESTION, ContentTree
from lexspace.corpus.tags import VERB

PATTERN_NAMES = (
    "that-clause",
    "wh-clause",
    "bare clause",
    "infinitive",
    "object + infinitive",
    "-ing",
    "object + -ing",
    "passive",
    "reflexive",
)
# A pattern is one of these numbers or, for a preposition + -ing, the preposition's token.
(
    _THAT_CLAUSE, _WH_CLAUSE, _BARE_CLAUSE, _INFINITIVE, _OBJECT_INFINITIVE, _ING, _OBJECT_ING, IN_PASSIVE, _REFLEXIVE,
) = range(-len(PATTERN_NAMES) - 1, -1)  # fmt: skip
FIRST_PATTERN = _THAT_CLAUSE
NO_PATTERN = NOBODY


@helper
def pattern_of_head(tree: ContentTree, arguments: Arguments, word: int) -> int:
    """The pattern that a dependent puts its verb in."""
    head, own = tree.heads[word], tree.roles[word]
    if tree.traits[word] & trait.IS_REFLEXIVE:
        is_argument = own == role.OBJECT or own == role.INDIRECT or own == role.PARTICLE
        return _REFLEXIVE if is_argument and tree.prepositions[word] == NOBODY else NO_PATTERN
    if own == role.CONTENT_CLAUSE and not (is_infinitive(tree, word) and arguments.subjects[word] == NOBODY):
        return _kind_of_clause(tree, word)
    if tree.pos[word] != VERB and not tree.flags[word] & COPULAR:
        return NO_PATTERN

    if is_gerund(tree, word) and word > head:
        preposition = tree.prepositions[word] if own == role.PREPOSITION else tree.marks[word]
        if preposition != NOBODY and (own == role.PREPOSITION or own == role.ADVERBIAL_CLAUSE):
            return NO_PATTERN if tree.traits[preposition] & trait.IS_NO_PREPOSITION else preposition
    if own != role.COMPLEMENT and own != role.CONTENT_CLAUSE:
        return NO_PATTERN
    if tree.flags[word] & QUESTION:
        return _WH_CLAUSE
    has_object = max(arguments.objects[head], arguments.shared_objects[head], arguments.recipients[head]) != NOBODY
    if is_gerund(tree, word):
        return _OBJECT_ING if has_object else _ING
    if is_infinitive(tree, word):
        return _OBJECT_INFINITIVE if has_object else _INFINITIVE
    return NO_PATTERN


@helper
def _kind_of_clause(tree: ContentTree, word: int) -> int:
    mark = tree.marks[word]
    if mark != NOBODY and tree.traits[mark] & trait.IS_THAT:
        return _THAT_CLAUSE
    return _WH_CLAUSE if tree.flags[word] & QUESTION else _BARE_CLAUSE
