"""Parts of speech: the universal tags, and the tag sets that reduce to them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lexspace.errors import LexspaceError

# fmt: off
UPOS = (
    "NOUN", "PROPN", "VERB", "ADJ", "ADV",
    "ADP", "AUX", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X",
)
# fmt: on
NOUN, PROPN, VERB, ADJ, ADV, ADP, AUX, CCONJ, DET, INTJ, NUM, PART, PRON, PUNCT, SCONJ, SYM, X = range(len(UPOS))

# Penn Treebank, its TreeTagger variant, STTS, the first universal tag set and the coarse tags of CoNLL-X.
_OTHER_TAGS = {
    NOUN: "NN NNS N Noun",
    PROPN: "NNP NNPS NP NPS NE NNE PNOUN",
    VERB: "VB VBD VBG VBN VBP VBZ VV VVD VVG VVN VVP VVZ VH VHD VHG VHN VHP VHZ VVFIN VVIMP VVINF VVIZU VVPP V Verb",
    ADJ: "JJ JJR JJS ADJA ADJD A Adj",
    ADV: "RB RBR RBS Adv",
    ADP: "IN TO APPR APPRART APPO APZR Prep",
    AUX: "MD VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
    CCONJ: "CC KON CONJ Conj",
    DET: "DT PDT WDT ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT Art",
    INTJ: "UH ITJ",
    NUM: "CD CARD Num",
    PART: "POS RP PTKA PTKANT PTKNEG PTKVZ PTKZU PRT",
    PRON: "PRP PRP$ PP PP$ WP WP$ EX PDS PIS PPER PPOSS PRELS PRF PWS PAV PROAV Pron",
    PUNCT: ". , : `` '' ( ) -LRB- -RRB- HYPH NFP SENT $. $, $( Punc",
    SCONJ: "KOUI KOUS KOKOM WRB PWAV IN/that",
    SYM: "$ #",
    X: "FW LS FM XY TRUNC SPACE _SP XX ADD",
}
POS_OF_TAG = {tag: pos for pos, tags in _OTHER_TAGS.items() for tag in tags.split()}
POS_OF_TAG |= {tag: pos for pos, tag in enumerate(UPOS)}

_PLAIN_NAMES = {"noun": "NOUN", "name": "PROPN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV"}
_PLAIN_NAMES |= {"n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADJ", "r": "ADV"}

WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "OTHER")
"""The groups of words that share their totals."""
OTHER_CLASS = WORD_CLASSES.index("OTHER")


def word_class(pos: str | None) -> str | None:
    """Proper names count among the nouns."""
    return "NOUN" if pos == "PROPN" else pos


CLASS_OF_POS = tuple(
    WORD_CLASSES.index(name) if name in WORD_CLASSES else OTHER_CLASS for name in map(word_class, UPOS)
)


def pos_set(*parts_of_speech: int) -> int:
    """Some parts of speech, as a bit for each."""
    return sum(1 << pos for pos in set(parts_of_speech))


def is_among(pos: Any, bits: Any) -> Any:
    """Whether a part of speech, or each in an array, is in a `pos_set`. A kernel can compile this as its helper."""
    return (np.int32(bits) >> pos) & 1 != 0


def read_parts_of_speech(names: str | Iterable[str]) -> list[int]:
    """From universal tags or their names in English, in any case, with commas between them."""
    found = []
    for name in ",".join([names] if isinstance(names, str) else names).replace(",", " ").split():
        tag = _PLAIN_NAMES.get(name.lower().removesuffix("s"), name.upper())
        if tag not in UPOS:
            raise LexspaceError(f"{name!r} is no part of speech. Choose from: {', '.join(UPOS)}.")
        found.append(UPOS.index(tag))
    return found
