"""CQL and plain queries, against naive matchers."""

import fnmatch
import random

import pytest
from corpus_samples import build_text, conllu
from search_samples import as_conllu, naive_matches, random_corpus, random_pattern, shown

import lexspace
from lexspace import LexspaceError, UnknownWordError


@pytest.mark.parametrize("seed", range(4))
def test_random_queries_match_as_a_naive_matcher_does(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("lexspace.building.settings.LARGEST_PART", 8000)
    sentences, draw, with_matches = random_corpus(100, seed), random.Random(seed), 0
    space = build_text(tmp_path, as_conllu(sentences))
    for _ in range(70):
        query, stops_of = random_pattern(draw)
        if stops_of([], {0}):
            with pytest.raises(LexspaceError, match="may be left out"):
                lexspace.lines(space, query)
            continue
        where = draw.choice([None, "genre!=news"])
        chosen = [own for own in sentences if not where or own.metadata["genre"] != "news"]
        found = lexspace.lines(space, query, where=where, limit=10**6)
        assert shown(found) == naive_matches(chosen, stops_of), query
        with_matches += found.total > 0
    assert with_matches > 30


@pytest.mark.parametrize(
    "query", ["bank", "BANKS", "go", "the bank", "went up", "b*", "?o", "the * bank", "*e b?nk*", r"\?"]
)
def test_a_plain_word_matches_forms_and_lemmas_in_any_case(drawn, query):
    patterns = query.lower().replace(r"\?", "[?]").split()

    def stops_of(words, starts):
        (start,) = starts
        own = words[start : start + len(patterns)]
        fits = [
            any(fnmatch.fnmatchcase(value.lower(), pattern) for value in (word.word, word.lemma))
            for word, pattern in zip(own, patterns, strict=False)
        ]
        return {start + len(patterns)} if len(own) == len(patterns) and all(fits) else set()

    expected = naive_matches(drawn.sentences, stops_of)
    assert shown(lexspace.lines(drawn.space, query, limit=10**6)) == expected and expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('"bank" "up" within s;', '[word="bank"] [word="up"]'),
        ("[word='bank']", '[form = "bank"]'),
        ("[word=“bank”]", '[word="bank"]'),
        ('[lc="banks"]', '[word="banks|Banks"]'),
        ('[word="ecole"%d]', '[word="école"]'),
        ('[word="e\u0301cole"]', '[word="école"]'),
        ('[word="?"%l]', r'[word="\?"]'),
        ('[word=="?"]', r'[word="\?"]'),
        ('[feats contains "Number=Plur"]', '[tag="NNS"]'),
        ('[!!upos="VERB" & !xpos="VB."]', '[word="go"]'),
        ('[pos="VERB" & lemma="be"]', '"is"'),
    ],
)
def test_other_ways_to_write_a_query(drawn, one, other):
    found, expected = (shown(lexspace.lines(drawn.space, query, limit=10**6)) for query in (one, other))
    assert found == expected and found


def test_a_match_can_be_tied_to_a_sentences_ends(drawn):
    assert lexspace.lines(drawn.space, '<s> "bank"').total == sum(s.words[0].word == "bank" for s in drawn.sentences)
    assert lexspace.lines(drawn.space, "<s> []+ </s>").total == len(drawn.sentences)


def test_a_word_is_found_however_it_was_tokenised(tmp_path):
    def sentence(text, *forms):
        words = (f"{form}/NOUN/{min(at, 1)}/{'obj' if at else 'root'}" for at, form in enumerate(forms))
        return f"# text = {text}\n" + conllu(" ".join(words))

    sentences = [
        sentence("X-rays don't", "X", "-", "rays=ray", "do", "n't"),
        sentence("x-ray don’t", "x-ray", "don’t"),
        sentence("the rapist cannot", "the", "rapist", "can", "not"),
        sentence("北京大学", "北京", "大学"),
    ]
    space = build_text(tmp_path, "".join(sentences), contexts="edges")
    found = {
        query: lexspace.lines(space, query).lines["node"].to_list()
        for query in ("X-ray", "don't", "cannot", "北京大学")
    }
    assert found == {
        "X-ray": ["X-rays", "x-ray"],
        "don't": ["don't", "don’t"],
        "cannot": ["cannot"],
        "北京大学": ["北京大学"],
    }
    with pytest.raises(UnknownWordError):
        lexspace.lines(space, "therapist")


@pytest.mark.parametrize(
    ("query", "place", "cause"),
    [
        ('[lemma="bank"', 14, "expected the ]"),
        ('[lemma="bank]', 8, "never closed"),
        ("[lemma=bank]", 8, "quotes"),
        ('[lema="bank"]', 2, "Take lemma"),
        ('[lemma "bank"]', 8, "= or !="),
        ('"bank" [word="a(b"]', 14, "unclosed group"),
        (r'"(a)\1"', 1, "backreferences"),
        ('"a)(b"', 1, "no regular expression"),
        ('"bank"{3,1}', 7, "from 3 down to 1"),
        ('"bank"{x}', 7, "{0,4}"),
        ('"bank" []{0,999}', 10, "limit"),
        ('"bank"%x', 8, "any case"),
        ('the [pos="NOUN"]', 1, "expected a token"),
        ('("bank" | )', 11, "expected a token"),
        ('"bank" within text', 8, "--where"),
        ("(" * 60 + '"bank"' + ")" * 60, 52, "deep"),
    ],
)
def test_a_malformed_query_is_pointed_at(drawn, query, place, cause):
    with pytest.raises(LexspaceError) as raised:
        lexspace.lines(drawn.space, query)
    assert f"at character {place}:" in str(raised.value) and cause in str(raised.value)
    assert f"▶{query[place - 1 : place + 3]}" in str(raised.value)


def test_a_mangled_query_gets_an_answer_or_a_message(drawn):
    draw, outcomes = random.Random(0), set()
    for _ in range(300):
        letters = list(random_pattern(draw)[0])
        letters[draw.randrange(len(letters))] = draw.choice(["", *'[](){}"|&!%*?\\,= '])
        try:
            outcomes.add(lexspace.lines(drawn.space, "".join(letters)).total > 0)
        except LexspaceError:
            outcomes.add("refused")
    assert outcomes == {True, False, "refused"}


def test_what_would_run_away_is_stopped(tmp_path, drawn, monkeypatch):
    endless = conllu(" ".join(f"{'a' * 60}/NOUN/{min(at, 1)}/dep" for at in range(9000)))
    space = build_text(tmp_path, endless, contexts="window")
    assert lexspace.lines(space, '"(a+)+b"').total == 0
    for query, cause in [
        ('([]+ | "a+" [])+ "a+" </s>', "stopped at the limit"),
        ("(([]{99}){99}){99}", "1,000 tokens"),
    ]:
        with pytest.raises(LexspaceError, match=cause):
            lexspace.lines(space, query)
    monkeypatch.setattr("lexspace.search.token_tests.MOST_SECONDS", 0)
    monkeypatch.setattr("lexspace.search.token_tests._FIRST_SLICE", 2)
    with pytest.raises(LexspaceError, match="would take over"):
        lexspace.lines(drawn.space, '"b.*"')
    monkeypatch.setattr("lexspace.space.text.selection.MOST_MATCHES", 100)
    with pytest.raises(LexspaceError, match="more than 100 matches"):
        lexspace.lines(drawn.space, "[]")


def test_an_empty_answer_says_why(drawn, themed_space):
    assert "'NOUN'" in lexspace.lines(drawn.space, '[pos="NN"]').notes[0]
    assert "Did you mean: bank" in lexspace.lines(drawn.space, "the bnak").notes[0]
    assert "\\?" in lexspace.lines(drawn.space, "the bank up?").notes[0]
    for query, cause in [("good|bad", "write CQL"), ("old/ADJ bank/NOUN", "write CQL"), ("1:[] 2:[]", "character 1")]:
        with pytest.raises(LexspaceError, match=cause):
            lexspace.lines(drawn.space, query)
    with pytest.raises(LexspaceError, match="has no feats"):
        lexspace.lines(themed_space, '[feats=".*Plur.*"]')
