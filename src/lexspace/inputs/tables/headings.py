"""What people call their columns, as `plain_name` spells it. Where several fit, the first is meant."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


WORD_NAMES = _names("word words lemma lemmas term terms token noun nouns verb verbs concept item target wort mot")
ENTITY_NAMES = _names("entity entities name names countryname entityname cityname")
PLACE_NAMES = _names("country city")
CLASS_NAMES = _names("class classes category categories label group gold goldclass cluster type klasse kategorie")
RATING_NAMES = _names("rating similarity sim score simlex relatedness humanmean mean human gold average")
COUNT_NAMES = _names("count frequency freq")

HEADINGS = WORD_NAMES | ENTITY_NAMES | PLACE_NAMES | CLASS_NAMES | RATING_NAMES | COUNT_NAMES
HEADINGS |= _names("attribute value context pos id indicator year")

ATTRIBUTE_NAMES = (
    *("attribute", "property", "variable", "relation", "predicate"),
    *("indicatorname", "indicator", "seriesname", "series", "indicatorcode", "seriescode"),
)
VALUE_NAMES = ("value", "obsvalue", "object")
YEAR_NAMES = ("year", "time", "timeperiod")
TEXT_NAMES = ("text", "body", "content", "contents", "document", "sentence")


def plain_name(cell: str) -> str:
    """A heading's letters alone.

    >>> plain_name("# Word 1"), plain_name("Human (mean)")
    ('word', 'humanmean')
    """
    return re.sub(r"[\W\d_]", "", cell).lower()
