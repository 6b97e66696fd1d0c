"""What the field's terms mean. A page glosses each one beside the table that uses it."""

import re
from collections.abc import Iterable
from functools import cache

from lexspace.contexts.definitions import read_definitions
from lexspace.views.blocks import Note, Span, Text

_TERMS = {
    "per M": "the count in a million tokens",
    "logDice": "how typical the pair is, in a corpus of any size. 14 is the most, and one less is half as typical",
    "G²": "log-likelihood, the strength of the evidence against chance",
    "PMI": "how many times commoner than chance the pair is, as a power of 2",
    "q": "the share of false alarms among results as strong as this. * marks those that are significant",
    "p": "how often chance alone would give so large a difference",
    "similarity": "the cosine of the two vectors. 1 is alike in every way",
    "purity": "the share of the words that are in a cluster where their own class is the largest",
    "entropy": "how mixed the clusters' classes are, from 0 (not at all) to 1",
    "ISim": "the mean similarity within the cluster",
    "ESim": "its mean similarity to the other words",
    "I2": "the tightness of all clusters together, which the clustering maximises",
    "descriptive": "the contexts that the cluster's words have most",
    "discriminating": "those that most set it apart",
    "Spearman": "the agreement of two rankings. 1 is the same order, and 0 no relation",
    "Pearson": "the linear correlation",
    "NRS": "the share of entities that rank between the prediction and the truth. 0 is best",
    "R²": "the share of the variance that is explained. 1 is best, and 0 is as good as the mean",
    "F1": "the harmonic mean of precision (the yeses that are right) and recall (the true cases that are found)",
    "distance r": "how well distances between predicted places follow the true ones",
    "baseline": "always the mean or the commonest value",
    "dist2ref": "logistic regression on the vectors, as in Gupta et al. (2015)",
    "ref2ref": "the same, but given the attributes themselves, as an upper bound",
    "ridge": "linear regression on the vectors",
    "default": "lexspace's own model",
    "g": "weighs a context by log-likelihood",
    "t": "weighs a context by t-score, how far its count lies above chance",
    "t+": "t without its negative values",
    "dpmi": "positive PMI, damped for rare contexts",
}


def gloss(*terms: str) -> str:
    """Those of the terms that need it.

    >>> gloss("count", "per M")
    'per M: the count in a million tokens.'
    """
    return " ".join(f"{term}: {_TERMS[term]}." for term in dict.fromkeys(terms) if term in _TERMS)


def legend(*sentences: str) -> Note:
    return Note(Span(" ".join(filter(None, sentences)), "quiet"))


def context_legend(contexts: Iterable[str]) -> list[Note]:
    """How to read contexts such as `of_X:cup`: the heading of each relation among them."""
    headings: dict[str, str] = {}
    for context in contexts:
        relation, _, collocate = context.partition(":")
        if collocate and (heading := relation_heading(relation)):
            headings.setdefault(relation, heading)
    if not headings:
        return []
    meanings = "; ".join(f"{relation} = {heading}" for relation, heading in headings.items())
    text: Text = Span(f"A context is a relation and a word in it. With X for the word itself: {meanings}.", "quiet")
    return [Note(text)]


@cache
def relation_heading(relation: str) -> str:
    """Empty for a relation of the user's own.

    >>> relation_heading("object_of"), relation_heading("out_of_X"), relation_heading("mine")
    ('verbs with X as object', '… out of X', '')
    """
    headings = _preset_headings()
    if relation in headings:
        return headings[relation]
    for name, heading in headings.items():
        if "{}" in name and (found := re.fullmatch(name.replace("{}", "(.+)"), relation)):
            return heading.replace("{}", found[1].replace("_", " "))
    return ""


@cache
def _preset_headings() -> dict[str, str]:
    return {definition.name: definition.heading for definition in read_definitions("syntax,window,patterns")}
