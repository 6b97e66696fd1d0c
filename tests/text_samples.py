"""Model-written texts for the tests of parsing, and the marks of tests that need a spaCy model."""

import gzip
import random
from importlib.util import find_spec

import conllu
import pytest

ENGLISH = [
    "The old violinist tuned her instrument while the audience, which had waited for an hour, found its seats.",
    "There are three bridges over the river, and none of them was built before 1850.",
    "Let's go, y'all: we're gonna miss the train, and it ain't going to wait!",
    "What did the farmers of New Zealand want to sell their wool for?",
    "A report was published last week that blames the well-known company for the delay.",
    '"I don\'t know," said Dr. Meyer, "whether the children\'s shoes cost $40 or more."',
    "Wolves, foxes and geese were seen near the café (see https://example.org/birds).",
    "She gave up smoking because it was making her ill.",
    "A man came in who nobody had seen before.",
]
GERMAN = [
    "Die alte Geigerin stimmte ihr Instrument, während das Publikum nach und nach seine Plätze fand.",
    "Über den Fluss führen drei Brücken, von denen keine vor 1850 gebaut wurde.",
    "Gestern hat die Regierung einen Bericht angekündigt, der die Ursachen erklären soll.",
    "Darüber haben wir mit ihm noch nicht gesprochen, weil er sich im Ausland aufhält.",
    "Den Kindern wollte sie ein Buch schenken, das sie selbst gern gelesen hatte.",
]


def needs(model):
    return pytest.mark.skipif(not find_spec(model), reason=f"needs a model: python -m spacy download {model}")


def prose(count, seed=0, sentences=ENGLISH):
    """Paragraphs of a few sentences each."""
    rng = random.Random(seed)
    return [" ".join(rng.choices(sentences, k=rng.randint(1, 6))) for _ in range(count)]


def written(parsed):
    return "".join(gzip.decompress(path.read_bytes()).decode() for path in parsed.files)


def sentences_of(parsed):
    return conllu.parse(written(parsed))
