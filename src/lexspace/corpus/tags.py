"""Parts of speech: the universal tags, and the tag sets that reduce to them."""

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
POS_OF_TAG = {tag: pos for pos, tags in _OTHER_TAGS.items() for tag in tags.split()} | {
    t: i for i, t in enumerate(UPOS)
}

WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "OTHER")
"""The groups of words that share their totals."""
CLASS_OF_POS = (0, 0, 1, 2, 3) + (4,) * (len(UPOS) - 5)
