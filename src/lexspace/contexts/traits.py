"""The facts about single words that the graph needs, as bits. Features tell them where a corpus has any; else lemmas
and tags do. The lists of lemmas are model-written."""

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.corpus.batch import Batch
from lexspace.corpus.tags import ADV, AUX, CCONJ, DET, NOUN, PART, PRON, PROPN, is_among, pos_set

(
    IS_COPULA, IS_HAVE, IS_PASSIVE_AUXILIARY, IS_PARTICIPLE, IS_GERUND, IS_INFINITIVE, MARKS_INFINITIVE,
    IS_RELATIVE, IS_REFLEXIVE, IS_POSSESSIVE, IS_GENITIVE, HAS_CASE, IS_NO_PREDICATE_NOUN, IS_BY,
    IS_HYPHEN, IS_FOCUS,
    IS_NEGATIVE, IS_NEGATOR, PASSES_NEGATION_ON, IS_BUT, IS_THAT, IS_QUESTION, IS_NO_PREPOSITION,
    KEEPS_CONTROL, HAS_NO_CONTROL, IS_TOUGH, IS_INTRANSITIVE, OPENS_PREPOSITION, IS_AFFIRMING, IS_CIRCUMSTANCE,
) = (1 << bit for bit in range(30))  # fmt: skip

# Prepositions of two words that parsers do not hold together: the second word, and those that may stand before it.
_OPENERS = {
    "of": "ahead because inside instead irrespective out outside regardless",
    "to": "accord according contrary due next owe owing prior pursuant subsequent",
    "from": "apart aside away",
    "with": "along together",
    "as": "such",
    "than": "rather",
}
_ONLY = "only just merely simply nur allein bloß только seulement alleen solo sólo bara vain jen pouze"

_BY_LEMMA = {
    IS_HAVE: "have do",
    IS_PASSIVE_AUXILIARY: "be werden",  # not "sein", which makes the perfect
    MARKS_INFINITIVE: "to zu te att å",
    IS_RELATIVE: "who whom whose which that который",
    IS_REFLEXIVE: "myself yourself himself herself itself ourselves yourselves themselves oneself sich себя",
    IS_POSSESSIVE: "'s ’s ' ’",
    IS_BY: "by By",
    IS_HYPHEN: "-",
    IS_FOCUS: "は も 는 은 도",
    IS_NEGATOR: "not n't n’t never no neither nor nicht kein nie niemals weder не niet geen nooit non não 不 ない",
    PASSES_NEGATION_ON: "long longer",
    IS_BUT: "but sondern aber а но mais maar sino utan vaan ale",
    IS_THAT: "that dass daß que che dat att at że že että что чтобы कि",
    IS_QUESTION: "whether if ob ли",
    IS_NO_PREPOSITION: "while whilst when if although though once unless whether that because",
    # The subject does it, though there is an object: "promised the boy to bake".
    KEEPS_CONTROL: """promise vow swear offer threaten seem appear use spend versprechen drohen scheinen promettre
        prometer beloven обещать казаться""",
    # Somebody else does it: "the job involves travelling".
    HAS_NO_CONTROL: "involve include entail mean suggest recommend advocate",
    # The subject is what it is done to: "the book is easy to read".
    IS_TOUGH: "easy hard difficult impossible tough simple fun pleasant nice expensive cheap possible necessary",
    IS_INTRANSITIVE: """come go sit stand live die work return stay arrive try stop turn wait run rise retire escape
        survive agree fall grow remain travel fight leave move fail succeed""",
    # A relative clause about one of these need not lack an object: "the day she wrote".
    IS_CIRCUMSTANCE: "time day week month year night morning moment minute second way reason place extent",
    OPENS_PREPOSITION: " ".join(_OPENERS.values()),
}
_BY_TAG = {
    IS_PARTICIPLE: "VBN VVN VHN VVPP",
    IS_GERUND: "VBG VVG VHG",
    IS_INFINITIVE: "VB VV VH VVINF VVIZU VAINF",
    IS_RELATIVE: "PRELS PRELAT",
    IS_REFLEXIVE: "PRF",
    IS_POSSESSIVE: "POS",
    IS_QUESTION: "WP WRB PWS PWAV PWAT",
}
_BY_FEATURES = {
    IS_PARTICIPLE: r"Voice=Pass|Tense=Past\|(.*\|)?VerbForm=Part$",
    IS_GERUND: r"VerbForm=Ger|Tense=Pres\|(.*\|)?VerbForm=Part$|VerbForm=Part\|Voice=Act",
    IS_INFINITIVE: "VerbForm=Inf",
    IS_RELATIVE: "PronType=(Dem,|Int,)?Rel",
    IS_QUESTION: r"PronType=Int(\||$)",
    IS_REFLEXIVE: "Reflex=Yes",
    IS_GENITIVE: "Case=Gen",
    HAS_CASE: "Case=",
    IS_NEGATIVE: "Polarity=Neg",
}
_PREDICATE_CASES = "Case=(Nom|Acc|Abs|Erg|Ins|Par|Tra|Voc)"
_NEGATORS = pos_set(PART, ADV, AUX, DET, CCONJ)


def _bits(lists: dict[int, str]) -> dict[str, int]:
    bits: dict[str, int] = {}
    for bit, words in lists.items():
        for word in words.split():
            bits[word] = bits.get(word, 0) | bit
    return bits


_LEMMA_BITS, _TAG_BITS = _bits(_BY_LEMMA), _bits(_BY_TAG)
_FOLLOWERS = {opener: follower for follower, openers in _OPENERS.items() for opener in openers.split()}


def token_traits(batch: Batch) -> Ints:
    traits = _type_traits(batch.types).take(batch.type_ids)
    _look_ahead(batch, traits)
    return traits


def _type_traits(types: pl.DataFrame) -> Ints:
    lemma = pl.col("lemma")
    table = types.select(
        lemma.replace_strict(_LEMMA_BITS, default=0, return_dtype=pl.UInt32),
        pl.col("tag").replace_strict(_TAG_BITS, default=0, return_dtype=pl.UInt32),
        pl.col("feats").replace_strict(_feature_bits(types["feats"].unique()), default=0, return_dtype=pl.UInt32),
        # With Penn tags, "be" is a copula whatever its universal tag. French "ne" also means "only".
        is_be=(lemma == "be") & pl.col("tag").str.starts_with("VB"),
        is_ne=lemma == "ne",
    )
    traits = table["lemma"].to_numpy() | table["tag"].to_numpy() | table["feats"].to_numpy()
    pos = types["pos"].to_numpy()
    traits[(pos == AUX) | table["is_be"].to_numpy()] |= IS_COPULA
    traits[~is_among(pos, _NEGATORS) | (table["is_ne"].to_numpy() & (pos == ADV))] &= ~np.uint32(IS_NEGATOR)
    traits[pos != PRON] &= ~np.uint32(IS_REFLEXIVE)
    traits[(pos == NOUN) | (pos == PROPN)] &= ~np.uint32(OPENS_PREPOSITION)
    return traits


def _feature_bits(distinct: pl.Series) -> dict[str, int]:
    has = pl.first().str.contains
    tests = {bit: has(pattern) for bit, pattern in _BY_FEATURES.items()}
    # A noun in an oblique case says where something is, and one that is conjugated says what it does.
    tests[IS_NO_PREDICATE_NOUN] = (has("Case=") & ~has(_PREDICATE_CASES)) | has("VerbForm=(Fin|Ger|Conv)")
    # An adverb that can be compared is negative in itself, as Czech "nesmírně" (immensely) is.
    tests[IS_NEGATOR] = has("(Polarity|PronType)=Neg") & ~has("Degree=")
    bits = pl.sum_horizontal(pl.when(test).then(bit).otherwise(0) for bit, test in tests.items())
    return dict(zip(distinct, distinct.to_frame().select(bits).to_series(), strict=True))


def _look_ahead(batch: Batch, traits: Ints) -> None:
    """Some traits depend on the next word: "due" opens a preposition only before "to", and "not only" affirms."""
    tokens = np.flatnonzero(traits & (OPENS_PREPOSITION | IS_NEGATOR))
    lemmas = batch.types["lemma"]
    own, following = lemmas[batch.type_ids[tokens]], lemmas[batch.type_ids.take(tokens + 1, mode="clip")]
    opens = own.replace_strict(_FOLLOWERS, default=None, return_dtype=pl.String).eq_missing(following).to_numpy()
    traits[tokens[~opens]] &= ~np.uint32(OPENS_PREPOSITION)
    traits[tokens[following.is_in(_ONLY.split()).to_numpy()]] |= IS_AFFIRMING
