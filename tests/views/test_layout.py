import json
import random

import polars as pl
import pytest
from rich.cells import cell_len

from lexspace.lexicon.ratings import Evaluation
from lexspace.views.blocks import Note, Page, Span
from lexspace.views.data import to_json
from lexspace.views.excerpts import crop, shortened, width_of
from lexspace.views.terminal import Terminal


def prose(rng, most):
    return " ".join(rng.choice(["a", "word", "extraordinarily", "荔枝", "x" * 40]) for _ in range(rng.randint(1, most)))


@pytest.mark.parametrize(
    ("width", "expected"),
    [
        (60, "Long ago she played a very old and rather dull oboe at home."),
        (50, "…she played a very old and rather dull oboe at…"),
        (30, "…she played a … dull oboe at…"),
    ],
)
def test_cropping_gives_up_the_ends_before_the_middle(width, expected):
    sentence = [
        *(Span("Long ago she "), Span("played", "collocate"), Span(" a very old and rather dull ")),
        *(Span("oboe", "word"), Span(" at home.")),
    ]
    assert "".join(part.text for part in crop(sentence, width)) == expected


def test_a_cropped_sentence_fits_and_keeps_its_marks():
    rng = random.Random(0)
    for _ in range(500):
        marks = [Span("play", "collocate"), Span("oboe", "word")]
        sentence = [Span(prose(rng, 9) + " "), marks[0], Span(f" {prose(rng, 9)} "), marks[1], Span(prose(rng, 9))]
        cropped = crop(sentence, width := rng.randint(11, 90))
        assert width_of(cropped) <= width
        assert [part for part in cropped if part.style] == marks


def test_a_long_document_name_loses_its_extension_first():
    assert shortened("news-19.conllu.gz #5", 12) == "news-19 #5"
    assert shortened("A history of the violin", 12) == "A hist…iolin"


def test_wrapping_loses_nothing():
    rng = random.Random(0)
    for _ in range(200):
        parts, width = [prose(rng, 10), ", ", prose(rng, 10), prose(rng, 10)], rng.randint(10, 90)
        text = "".join(parts)
        lines = Terminal(width).render(Page("", "", [Note(parts)])).splitlines()
        assert max(map(cell_len, lines)) <= width
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_json_has_null_for_what_is_no_number_and_escapes_controls():
    pairs = pl.DataFrame({"similarity": [float("inf"), None, 0.5]})
    text = to_json(Evaluation(float("nan"), 1.0, ["\x9b2J\u202e"], pairs, {}))
    assert text.isascii()
    found = json.loads(text)
    assert (found["spearman"], found["missing"]) == (None, ["\x9b2J\u202e"])
    assert [row["similarity"] for row in found["pairs"]] == [None, None, 0.5]
