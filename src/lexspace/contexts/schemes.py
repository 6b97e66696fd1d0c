"""What the labels of each scheme mean.

The schemes' labels hardly overlap, so one table serves all of them and no scheme has to be detected.
"""

import numpy as np

from lexspace.arrays import Ints

(
    OTHER, SUBJECT, PASSIVE_SUBJECT, OBJECT, INDIRECT, AGENT, ADJECTIVAL, ADVERBIAL, GENITIVE, NOMINAL, OBLIQUE,
    COMPOUND, LIGHT_VERB, CONJUNCT, APPOSITION, CLAUSE, CONTENT_CLAUSE, ADVERBIAL_CLAUSE, PREDICATE, COMPLEMENT,
    MODIFIER, CASE, FIXED, COPULA, AUXILIARY, PASSIVE, MARK, NEGATION, EXPLETIVE, REFLEXIVE, PARTICLE, PREPOSITION,
    PREPOSITION_OBJECT, MAIN_VERB, RELATIVE_CLAUSE, UNKNOWN,
) = range(36)  # fmt: skip

# Universal Dependencies v2 and v1, and spaCy's English labels | Malt (PukWaC, WaCkypedia) | TIGER
_LABELS = {
    SUBJECT: "nsubj | SBJ | sb",
    PASSIVE_SUBJECT: "nsubj:pass nsubjpass",
    OBJECT: "obj dobj | OBJ | oa oa2 og",
    INDIRECT: "iobj dative obl:arg | IOBJ | da",
    AGENT: "obl:agent nmod:agent obj:agent iobj:agent agent | LGS | sbp",
    ADJECTIVAL: "amod",
    ADVERBIAL: "advmod",
    GENITIVE: "nmod:poss nmod:gen nmod:gobj nmod:gsubj det:poss poss | ag",
    NOMINAL: "nmod",
    OBLIQUE: "obl",
    COMPOUND: "compound flat name nn compmod nmod:desc | NAME TITLE | pnc",
    LIGHT_VERB: "compound:lvc compound:lv",
    CONJUNCT: "conj | COORD CONJ | cj cd",
    APPOSITION: "appos | APPO | app",
    CLAUSE: "acl partmod",
    RELATIVE_CLAUSE: "acl:relcl relcl rcmod | rc",
    CONTENT_CLAUSE: "ccomp",
    ADVERBIAL_CLAUSE: "advcl",
    PREDICATE: "attr acomp oprd | PRD OPRD | pd",
    COMPLEMENT: "xcomp",
    MODIFIER: "NMOD AMOD ADV VMOD LOC TMP DIR MNR | nk mo",
    CASE: "case possessive | SUFFIX",
    FIXED: "fixed mwe | ac",
    COPULA: "cop",
    AUXILIARY: "aux | pm",
    PASSIVE: "aux:pass auxpass expl:pass",
    MARK: "mark | cp",
    NEGATION: "neg advmod:neg | ng",
    EXPLETIVE: "expl",
    REFLEXIVE: "expl:pv",
    PARTICLE: "compound:prt compound:preverb prt | PRT | svp",
    PREPOSITION: "prep adpmod | mnr op pg cvc",
    PREPOSITION_OBJECT: "pobj pcomp adpobj adpcomp | PMOD",
    MAIN_VERB: "VC | oc",
    # An outer subject is that of "is" in "the plan is to eat", and a causer does not do what the verb says.
    OTHER: """root ROOT punct det cc nummod num csubj csubjpass dep parataxis goeswith list nsubj:outer nsubj:caus
        discourse vocative dislocated orphan reparandum clf remnant foreign npadvmod quantmod predet preconj
        intj meta infmod p rel adp nmod:tmod nmod:npmod nmod:unmarked flat:foreign compound:redup subtok
        | P CC DEP PRN EXP CLF GAP IM SUB
        | adc ams avc cm dm ep ju nmc par ph re rs sp uc vo""",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split() if label != "|"}


def roles(labels: list[str]) -> Ints:
    """Each label's role. A subtype without a role of its own has that of its main label."""
    return np.array(list(map(_role, labels)), np.uint8)


def _role(label: str) -> int:
    for spelling in (label, label.lower(), label.lower().partition(":")[0]):
        if spelling in _ROLES:
            return _ROLES[spelling]
    return UNKNOWN
