"""What the labels of each scheme mean, and the few facts about single words that the graph needs.

The schemes' labels hardly overlap, so one table serves all of them and no scheme has to be detected.
"""

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.corpus.tags import AUX

(
    OTHER, SUBJECT, PASSIVE_SUBJECT, OBJECT, INDIRECT, AGENT, ADJECTIVAL, ADVERBIAL, GENITIVE, NOMINAL, OBLIQUE,
    COMPOUND, CONJUNCT, APPOSITION, CLAUSE, PREDICATE, COMPLEMENT, MODIFIER,
    CASE, COPULA, PASSIVE, MARK, EXPLETIVE, PARTICLE, PREPOSITION, PREPOSITION_OBJECT, MAIN_VERB, UNKNOWN,
) = range(28)  # fmt: skip

# Universal Dependencies v2 and v1, and spaCy's English labels | Malt (PukWaC, WaCkypedia) | TIGER
_LABELS = {
    SUBJECT: "nsubj | SBJ | sb",
    PASSIVE_SUBJECT: "nsubj:pass nsubjpass",
    OBJECT: "obj dobj | OBJ | oa oa2 og",
    INDIRECT: "iobj dative obl:arg | IOBJ | da",
    AGENT: "obl:agent nmod:agent agent | LGS | sbp",
    ADJECTIVAL: "amod",
    ADVERBIAL: "advmod",
    GENITIVE: "nmod:poss nmod:gen nmod:gobj nmod:gsubj poss | ag",
    NOMINAL: "nmod",
    OBLIQUE: "obl",
    COMPOUND: "compound flat name nn compmod nmod:desc | NAME TITLE | pnc",
    CONJUNCT: "conj | COORD CONJ | cj cd",
    APPOSITION: "appos | APPO | app",
    CLAUSE: "acl relcl rcmod partmod | rc",
    PREDICATE: "attr acomp oprd | PRD OPRD | pd",
    COMPLEMENT: "xcomp",
    MODIFIER: "NMOD AMOD ADV VMOD LOC TMP DIR MNR | nk mo",
    CASE: "case possessive | SUFFIX",
    COPULA: "cop",
    PASSIVE: "aux:pass auxpass",
    MARK: "mark",
    EXPLETIVE: "expl",
    PARTICLE: "compound:prt compound:preverb prt | PRT | svp",
    PREPOSITION: "prep adpmod | mnr op pg cvc",
    PREPOSITION_OBJECT: "pobj pcomp adpobj adpcomp | PMOD",
    MAIN_VERB: "VC | oc",
    OTHER: """root ROOT punct det aux cc nummod num advcl ccomp csubj csubjpass dep parataxis fixed mwe goeswith list
        discourse vocative dislocated orphan reparandum clf remnant foreign neg npadvmod quantmod predet preconj
        intj meta infmod p rel adp nmod:tmod nmod:npmod nmod:unmarked advmod:neg flat:foreign subtok
        | P CC DEP PRN EXP CLF GAP IM SUB
        | ac adc ams avc cm cp dm ep ju ng nmc par ph pm re rs sp uc vo""",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split() if label != "|"}

(
    IS_COPULA, IS_HAVE, IS_PASSIVE_AUXILIARY, IS_PARTICIPLE, IS_GERUND,
    IS_RELATIVE, IS_POSSESSIVE, IS_BY, IS_GENITIVE, HAS_CASE, IS_HYPHEN,
) = (1 << bit for bit in range(11))  # fmt: skip


def roles(labels: list[str]) -> Ints:
    """Each label's role. A subtype without a role of its own has that of its main label."""
    return np.array(list(map(_role, labels)), np.uint8)


def _role(label: str) -> int:
    for spelling in (label, label.lower(), label.lower().partition(":")[0]):
        if spelling in _ROLES:
            return _ROLES[spelling]
    return UNKNOWN


def traits(types: pl.DataFrame) -> Ints:
    """The IS_ bits of each distinct token."""
    lemma, tag, feats = pl.col("lemma"), pl.col("tag"), pl.col("feats")
    tests = {
        IS_COPULA: pl.col("pos") == AUX,
        IS_HAVE: lemma.is_in(["have", "do"]),
        IS_PASSIVE_AUXILIARY: lemma.is_in(["be", "werden", "sein"]),
        IS_PARTICIPLE: tag.is_in(["VBN", "VVN", "VHN", "VVPP"]) | feats.str.contains("Voice=Pass", literal=True),
        IS_GERUND: tag.is_in(["VBG", "VVG"]),
        IS_RELATIVE: lemma.is_in(["who", "whom", "which", "that", "который"])
        | (tag == "PRELS")
        | feats.str.contains("PronType=(Dem,|Int,)?Rel"),
        IS_POSSESSIVE: (tag == "POS") | pl.col("form").is_in(["'s", "’s", "'", "’"]),
        IS_BY: lemma.is_in(["by", "By"]),
        IS_GENITIVE: feats.str.contains("Case=Gen", literal=True),
        HAS_CASE: feats.str.contains("Case=", literal=True),
        IS_HYPHEN: lemma == "-",
    }
    bits = pl.sum_horizontal(pl.when(test).then(bit).otherwise(0) for bit, test in tests.items())
    return types.select(bits.cast(pl.UInt16)).to_series().to_numpy(writable=True)
