"""Each clause's subject and objects, also where they stand elsewhere: "the boy wants to eat", "the dog that barks"."""

from typing import NamedTuple

from lexspace.arrays import Ints
from lexspace.compiled import helper
from lexspace.contexts import schemes as role
from lexspace.contexts import traits as trait
from lexspace.contexts.tree import (
    COPULAR,
    GERUND,
    HAS_AUXILIARY,
    NEGATED,
    NOBODY,
    PASSIVE,
    RELATIVE,
    TO_INFINITIVE,
    ContentTree,
    is_nominal,
)
from lexspace.corpus.tags import ADJ, ADP, DET, PRON, PUNCT, VERB

_RESOLVED = 1 << 15  # a flag: its subject has been looked for
_DEEPEST = 10  # clauses within clauses
_FARTHEST_GAP = 6  # tokens after a relative clause's verb
_DEEPEST_RELATIVE = 3  # "the dog, the tail of which he wanted to cut"


class Arguments(NamedTuple):
    """For each word, other tokens or NOBODY."""

    subjects: Ints
    objects: Ints
    recipients: Ints  # indirect objects
    shared_objects: Ints  # objects that are no dependents of it


@helper
def note_argument(tree: ContentTree, arguments: Arguments, word: int) -> None:
    head, own = tree.heads[word], tree.roles[word]
    if own == role.SUBJECT or own == role.PASSIVE_SUBJECT:
        arguments.subjects[head] = word
    elif own == role.OBJECT and tree.pos[word] != VERB:
        arguments.objects[head] = word
    elif own == role.INDIRECT and tree.prepositions[word] == NOBODY:
        arguments.recipients[head] = word


@helper
def is_gerund(tree: ContentTree, word: int) -> bool:
    """Whether its clause is one in -ing, as "being eaten" is, and "was eating" is not."""
    if tree.flags[word] & (HAS_AUXILIARY | TO_INFINITIVE):
        return tree.flags[word] & GERUND != 0
    return tree.traits[word] & trait.IS_GERUND != 0


@helper
def is_infinitive(tree: ContentTree, word: int) -> bool:
    if tree.flags[word] & TO_INFINITIVE:
        return True
    return tree.traits[word] & trait.IS_INFINITIVE != 0 and not tree.flags[word] & HAS_AUXILIARY


@helper
def settle_clause(tree: ContentTree, arguments: Arguments, word: int) -> None:
    """Give a clause the role that it would have in any scheme."""
    head, own, subject = tree.heads[word], tree.roles[word], arguments.subjects[word]
    is_clause = tree.pos[word] == VERB or tree.flags[word] & COPULAR
    if own == role.CLAUSE:  # Japanese and Korean attach most adjectives as clauses
        if tree.pos[word] == ADJ and subject == NOBODY and is_nominal(tree.pos[head]) and tree.marks[word] == NOBODY:
            tree.roles[word] = role.ADJECTIVAL
    elif own == role.MAIN_VERB or (own == role.OBJECT and tree.pos[word] == VERB):
        if not is_nominal(tree.pos[head]):
            tree.roles[word] = role.COMPLEMENT if subject == NOBODY else role.CONTENT_CLAUSE
    elif own == role.CONTENT_CLAUSE and tree.pos[head] == VERB and subject > head and tree.marks[word] == NOBODY:
        # spaCy makes "the man guilty" and "the boy to eat" clauses. Their subject is the verb's object too.
        lacks_tense = is_infinitive(tree, word) or is_gerund(tree, word) or not is_clause
        if lacks_tense and arguments.objects[head] == NOBODY and not tree.traits[head] & trait.IS_COPULA:
            tree.roles[word] = role.COMPLEMENT
            arguments.shared_objects[head] = subject


@helper
def find_shared_arguments(tree: ContentTree, arguments: Arguments, word: int) -> None:
    """A word draws on its head's subject, which may itself stand elsewhere, so the heads above it go first."""
    while not tree.flags[word] & _RESOLVED:
        top = word
        for _ in range(_DEEPEST):
            head = tree.heads[top]
            if head == NOBODY or tree.flags[head] & _RESOLVED or not shares_arguments(tree, head):
                break
            top = head
        tree.flags[top] |= _RESOLVED
        if tree.roles[top] == role.CLAUSE:
            _in_modifying_clause(tree, arguments, top)
        elif tree.roles[top] == role.CONJUNCT:
            _in_conjunct(tree, arguments, top)
        else:
            _in_complement(tree, arguments, top)


@helper
def shares_arguments(tree: ContentTree, word: int) -> bool:
    own = tree.roles[word]
    is_dependent_clause = own == role.CLAUSE or own == role.CONJUNCT or own == role.PREDICATE or own == role.COMPLEMENT
    return is_dependent_clause and tree.heads[word] != NOBODY


@helper
def _in_modifying_clause(tree: ContentTree, arguments: Arguments, word: int) -> None:
    noun, subject = tree.heads[word], arguments.subjects[word]
    if not is_nominal(tree.pos[noun]):
        return
    if subject != NOBODY:
        if tree.traits[subject] & trait.IS_RELATIVE:  # "the dog that barks"
            arguments.subjects[word] = noun
        elif tree.flags[word] & RELATIVE and noun < subject < word and not tree.traits[noun] & trait.IS_CIRCUMSTANCE:
            _fill_gap(tree, arguments, word, noun)
    elif tree.pos[word] == VERB and tree.marks[word] == NOBODY and not tree.flags[word] & TO_INFINITIVE:
        if is_gerund(tree, word):
            arguments.subjects[word] = noun
        elif tree.traits[word] & trait.IS_PARTICIPLE:  # "bones buried by dogs"
            arguments.subjects[word] = noun
            tree.flags[word] |= PASSIVE


@helper
def _fill_gap(tree: ContentTree, arguments: Arguments, word: int, noun: int) -> None:
    """In "the house the man wants to buy", no pronoun says that the house is the object."""
    for token in range(noun + 1, arguments.subjects[word]):
        opens_clause = tree.heads[token] == word and tree.roles[token] != role.MARK and tree.pos[token] != PUNCT
        if opens_clause or (tree.traits[token] & trait.IS_RELATIVE and tree.roles[token] != role.MARK):
            return
    verb = word
    for token in range(word + 1, min(word + 1 + _FARTHEST_GAP, len(tree.heads))):
        if tree.heads[token] == verb and arguments.objects[verb] == NOBODY:
            own = tree.roles[token]
            if own == role.CONTENT_CLAUSE or (tree.pos[token] == ADP and own != role.PARTICLE):  # "that I live in"
                return
            verb = token if own == role.COMPLEMENT and tree.pos[token] == VERB else verb
    lacks_object = arguments.objects[verb] == NOBODY and not tree.flags[verb] & PASSIVE
    if tree.pos[verb] == VERB and lacks_object and not tree.traits[verb] & (trait.IS_INTRANSITIVE | trait.IS_COPULA):
        arguments.shared_objects[verb] = noun


@helper
def _in_conjunct(tree: ContentTree, arguments: Arguments, word: int) -> None:
    head = tree.heads[word]
    if arguments.subjects[word] != NOBODY:
        return
    if tree.pos[word] == VERB or tree.flags[word] & COPULAR or tree.pos[head] != VERB:
        arguments.subjects[word] = arguments.subjects[head]  # "dogs bark and bite"
    if tree.pos[word] != VERB:
        if not tree.flags[word] & COPULAR and not _has_but(tree, head, word):  # "is not a bird or a fish"
            tree.flags[word] |= tree.flags[head] & NEGATED
        return
    is_bare_participle = tree.traits[word] & trait.IS_PARTICIPLE and not tree.flags[word] & HAS_AUXILIARY
    if is_bare_participle and arguments.objects[word] == NOBODY:
        tree.flags[word] |= tree.flags[head] & PASSIVE
    if tree.pos[head] == VERB and not (tree.flags[word] | tree.flags[head]) & PASSIVE:
        _share_object(tree, arguments, head, word)


@helper
def _has_but(tree: ContentTree, one: int, other: int) -> bool:
    found = False
    for token in range(one + 1, other):
        found |= tree.traits[token] & trait.IS_BUT != 0
    return found


@helper
def _share_object(tree: ContentTree, arguments: Arguments, first: int, second: int) -> None:
    """In "cooked and served the soup", one scheme hangs the soup on the first verb, and another on the second."""
    of_first, of_second = arguments.objects[first], arguments.objects[second]
    if of_second == NOBODY and first < second < of_first:
        arguments.shared_objects[second] = of_first
    # A scheme that hangs the conjunction on the second verb would have said so if the object were shared.
    is_ambiguous = second == first + 2 and tree.heads[first + 1] == first and of_second > second
    if is_ambiguous and of_first == NOBODY and not tree.traits[first] & trait.IS_INTRANSITIVE:
        arguments.shared_objects[first] = of_second


@helper
def _in_complement(tree: ContentTree, arguments: Arguments, word: int) -> None:
    """The object controls it, or else the subject: "painted it red", "persuaded him to eat"; "it turned red"."""
    head, traits = tree.heads[word], tree.traits[tree.heads[word]]
    is_verb = tree.pos[word] == VERB
    if not is_verb:
        tree.flags[word] |= tree.flags[head] & NEGATED  # "did not become king"
    if arguments.subjects[word] != NOBODY or traits & (trait.IS_COPULA | trait.HAS_NO_CONTROL):
        return
    if tree.pos[head] != VERB and not (tree.pos[head] == ADJ and (is_verb or tree.flags[word] & COPULAR)):
        return

    controller = arguments.subjects[head]
    if traits & trait.IS_TOUGH and tree.pos[head] == ADJ:
        if is_verb and arguments.objects[word] == NOBODY:
            arguments.shared_objects[word] = controller
        return
    if traits & trait.KEEPS_CONTROL and is_verb:
        controller = NOBODY if tree.flags[head] & PASSIVE else controller
    elif arguments.objects[head] != NOBODY:
        controller = (
            controller if tree.traits[arguments.objects[head]] & trait.IS_REFLEXIVE else arguments.objects[head]
        )
    elif arguments.recipients[head] != NOBODY and is_verb:
        controller = arguments.recipients[head]
    if controller != NOBODY and tree.traits[controller] & trait.IS_RELATIVE:
        noun = antecedent(tree, controller)
        controller = controller if noun == NOBODY else noun
    arguments.subjects[word] = controller


@helper
def antecedent(tree: ContentTree, pronoun: int) -> int:
    """The noun that a relative pronoun stands for, or NOBODY. Such a pronoun opens its clause."""
    if tree.pos[pronoun] != PRON and not (tree.pos[pronoun] == DET and tree.roles[pronoun] == role.GENITIVE):
        return NOBODY
    clause = tree.heads[pronoun]
    for _ in range(_DEEPEST_RELATIVE):
        if clause == NOBODY:
            break
        noun = tree.heads[clause]
        if tree.roles[clause] == role.CLAUSE:
            return noun if noun != NOBODY and noun < pronoun < clause and is_nominal(tree.pos[noun]) else NOBODY
        clause = noun
    return NOBODY
