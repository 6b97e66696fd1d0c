"""How a part's counts are packed into numbers, so that one sort brings equal ones together.

    a context         collocate, relation
    an occurrence     word, context
    a partial count   context, count

The last field takes the lowest bits, and a count that is too large for its bits takes several partial counts.
"""

from lexspace.arrays import Bools, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts import arcs
from lexspace.contexts.arcs import RELATION_BITS

COUNT_BITS = 10
LARGEST_COUNT = (1 << COUNT_BITS) - 1
RELATION_MASK = (1 << RELATION_BITS) - 1
_CONTEXT_BITS = 24 + RELATION_BITS  # a part has fewer than 2²³ words
_CONTEXT_MASK = (1 << _CONTEXT_BITS) - 1

_target_of, _relation_of, _collocate_of = helper(arcs.target_of), helper(arcs.relation_of), helper(arcs.collocate_of)
_link_of = helper(arcs.link_of)


@kernel
def key_arcs(found: Ints, words: Ints, occurrences: Ints, arcs_per_word: Ints, used_relations: Bools) -> None:
    """Turn arcs between tokens into occurrences of words. `words` has each token's."""
    for at in range(len(found)):
        word, relation = words[_target_of(found[at])], _relation_of(found[at])
        context = (words[_collocate_of(found[at])] << RELATION_BITS) | relation
        occurrences[at] = (word << _CONTEXT_BITS) | context
        arcs_per_word[word] += 1
        used_relations[relation] = True


@kernel
def tally(occurrences: Ints, counts_per_word: Ints) -> int:
    """Turn sorted occurrences into partial counts, in place. Returns how many there are."""
    size, last, count = 0, -1, 0
    for at in range(len(occurrences)):
        occurrence = occurrences[at]
        is_new = occurrence != last or count == LARGEST_COUNT
        count = 1 if is_new else count + 1
        size += int(is_new)  # a branch here would be mispredicted half of the time
        counts_per_word[occurrence >> _CONTEXT_BITS] += int(is_new)
        occurrences[size - 1] = ((occurrence & _CONTEXT_MASK) << COUNT_BITS) | count
        last = occurrence
    return size


@kernel
def file_arcs(found: Ints, words: Ints, next_places: Ints, ends: Ints, links: Ints) -> None:
    """Put the arcs in the order of their words, each of which begins at its entry in `next_places`."""
    for arc in found:
        word = words[_target_of(arc)]
        ends[next_places[word]] = _collocate_of(arc)
        links[next_places[word]] = _link_of(arc)
        next_places[word] += 1
