import random

import conllu
import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from text_samples import ENGLISH, GERMAN, needs, prose

from lexspace.parsing import writer
from lexspace.parsing.columns import DocColumns
from lexspace.parsing.pipeline import Pipeline

SMALL = "en_core_web_sm"


def texts(sentences):
    """Prose, and word salad that drives the parser through its rarer states."""
    rng = random.Random(1)
    words = " ".join(sentences).split()
    salad = [" ".join(rng.choices(words, k=rng.choice([1, 2, 3, 10, 60]))) for _ in range(120)]
    return [*prose(20, sentences=sentences), *salad, "Let", "'s", "There", "is"]


def assert_same_as_spacy(load, sample, left_to_spacy):
    pipeline = Pipeline(load())
    ours, stock = pipeline(sample), DocColumns(list(load().pipe(sample)))
    assert pipeline.left_to_spacy == left_to_spacy
    for column in ("ORTH", "LEMMA", "TAG", "POS", "MORPH", "HEAD", "DEP"):
        assert np.mean(ours[column] == stock[column]) >= 0.999, column


@pytest.mark.parametrize(
    ("model", "sentences"),
    [
        pytest.param(model, sentences, marks=needs(model), id=model)
        for model, sentences in [(SMALL, ENGLISH), ("de_core_news_sm", GERMAN), ("en_core_web_lg", ENGLISH)]
    ],
)
def test_shortcuts_give_the_annotations_of_spacy(model, sentences):
    assert_same_as_spacy(lambda: spacy.load(model, exclude=["ner"]), texts(sentences), [])


@Language.component("every_fifth_token_opens_a_sentence")
def every_fifth_token_opens_a_sentence(doc):
    for token in doc:
        token.is_sent_start = token.i % 5 == 0
    return doc


def with_fixed_sentences(nlp):
    nlp.add_pipe("every_fifth_token_opens_a_sentence", "fifth", before="parser")


def with_a_rule_that_repeats(nlp):
    nlp.get_pipe("attribute_ruler").add([[{"TAG": "JJ", "OP": "+"}, {"TAG": "NN"}]], {"LEMMA": "thing"}, index=-1)


def with_plain_rules(nlp):
    ruler = nlp.get_pipe("attribute_ruler")
    ruler.add([[{"TAG": "DT"}, {}, {"LOWER": {"NOT_IN": ["of"]}}]], {"LEMMA": "third", "TAG": "XX"}, index=-1)
    ruler.add([[{"TAG": "XX"}], [{"ORTH": {"REGEX": "^W"}}]], {"POS": "INTJ"})


def with_a_beam(nlp):
    nlp.get_pipe("parser").cfg["beam_width"] = 2


@needs(SMALL)
@pytest.mark.parametrize(
    ("change", "left_to_spacy"),
    [
        (with_fixed_sentences, ["fifth", "parser", "attribute_ruler", "lemmatizer"]),
        (with_a_rule_that_repeats, ["attribute_ruler", "lemmatizer"]),
        (with_a_beam, ["parser", "attribute_ruler", "lemmatizer"]),
        (with_plain_rules, []),
    ],
)
def test_a_changed_pipeline_gives_the_annotations_of_spacy(change, left_to_spacy):
    def load():
        nlp = spacy.load(SMALL, exclude=["ner"])
        change(nlp)
        return nlp

    assert_same_as_spacy(load, prose(12), left_to_spacy)


@needs(SMALL)
def test_written_sentences_are_those_of_spacy():
    sample = texts(ENGLISH)
    nlp = spacy.load(SMALL, exclude=["ner"])
    ours = conllu.parse("".join(writer.conllu(Pipeline(nlp)(sample), ["t"] * len(sample))))
    stock = [sentence for doc in nlp.pipe(sample) for sentence in doc.sents]
    assert [sentence.metadata["text"] for sentence in ours] == [sentence.text for sentence in stock]
    for got, wanted in zip(ours, stock, strict=True):
        assert [(t["form"], t["lemma"], t["upos"], t["xpos"], t["feats"] or {}, t["head"]) for t in got] == [
            (t.text, t.lemma_, t.pos_, t.tag_, t.morph.to_dict(), (t.head.i - wanted.start + 1) * (t.head != t))
            for t in wanted
        ]


def test_white_space_tokens_are_left_out_and_their_dependents_kept():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["\n", "Big", "\t", "cats\tand", "purr", ".", "\n\n", "Yes"],
        spaces=[False, False, False, True, False, False, False, False],
        heads=[4, 2, 3, 4, 4, 4, 6, 6],
        deps=["dep", "amod", "dep", "nsubj", "ROOT", "punct", "ROOT", "intj"],
    )
    assert writer.conllu(DocColumns([doc]), ["d"]) == [
        "# sent_id = d-1\n# text = Big cats and purr.\n"
        "1\tBig\t_\t_\t_\t_\t2\tamod\t_\t_\n"
        "2\tcats and\t_\t_\t_\t_\t3\tnsubj\t_\t_\n"
        "3\tpurr\t_\t_\t_\t_\t0\tROOT\t_\tSpaceAfter=No\n"
        "4\t.\t_\t_\t_\t_\t3\tpunct\t_\t_\n\n"
        "# sent_id = d-2\n# text = Yes\n"
        "1\tYes\t_\t_\t_\t_\t0\tROOT\t_\t_\n\n"
    ]
