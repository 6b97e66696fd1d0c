import pytest
from corpus_samples import build_text, conllu, documents, themed

import lexspace


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return lambda text, **options: build_text(tmp_path_factory.mktemp("side"), text, **options)


def test_two_samples_of_one_language_do_not_differ(themed_space, build):
    other = build(documents(themed(500, seed=1)))
    assert lexspace.compare(themed_space, other).significant == 0
    result = lexspace.compare(themed_space, other, "cat")
    assert result.tested > 5 and result.significant == 0


def test_swapped_words_rank_first(themed_space, build):
    other = build(documents(themed(900, seed=1, swap=("cat", "plum"))))
    first = lexspace.compare(themed_space, other).words.head(2)
    assert set(first["word"]) == {"cat", "plum"} and first["significant"].all()

    result = lexspace.compare(themed_space, other, "cat")
    ripe = result.collocates.filter(collocate="ripe").row(0, named=True)
    assert (ripe["side"], ripe["significant"], ripe["count_a"], ripe["example_a"]) == ("b", True, 0, None)
    assert ripe["per_million_b"] == pytest.approx(1e6 * ripe["count_b"] / other.info().tokens)
    assert "cat" in ripe["example_b"]["text"]


def test_one_documents_obsession_is_not_significant(themed_space, build):
    burst = "# newdoc id = burst\n" + conllu(*["grey/ADJ/2/amod cat/NOUN/0/root"] * 25)
    text = documents(themed(900, seed=1)) + burst
    for sentences in (True, False):
        result = lexspace.compare(themed_space, build(text, sentences=sentences), "cat")
        assert result.by_document == sentences
        assert result.collocates.filter(collocate="grey")["significant"].item() != sentences


def test_without_marked_documents_blocks_of_text_stand_in(build):
    burst = ["grey/ADJ/2/amod cat/NOUN/0/root"] * 25
    plain, sentences = build(conllu(*themed(900))), themed(900, seed=1)
    in_one_place = build(conllu(*sentences[:400], *burst, *sentences[400:]))
    throughout = build(conllu(*(own for at in range(25) for own in (burst[at], *sentences[36 * at : 36 * at + 36]))))
    for other, significant in ((in_one_place, False), (throughout, True)):
        grey = lexspace.compare(plain, other, "cat").collocates.filter(collocate="grey")
        assert grey.select("count_b", "significant").row(0) == (25, significant)


def test_a_collocate_that_two_corpora_spell_differently_is_one_row(build):
    a, b = (build(conllu(*[f"{word}/ADJ/2/amod cat/NOUN/0/root"] * 20)) for word in ("persian", "Persian"))
    table = lexspace.compare(a, b, "cat").collocates
    assert table.select("collocate", "count_a", "count_b").rows() == [("persian/ADJ", 20, 20)]


def test_spaces_without_a_common_context_are_refused(build):
    text = conllu(*themed(30))
    with pytest.raises(lexspace.LexspaceError, match="share no contexts"):
        lexspace.compare(build(text), build(text, contexts="window"))


def test_what_a_pruned_space_dropped_is_no_difference(build):
    kept = lexspace.sketch("starter", "cat").collocates.filter(relation="adjective")["collocate"][0]
    own = build(conllu(*["zestful/ADJ/2/amod cat/NOUN/0/root"] * 50, *[f"{kept}/ADJ/2/amod cat/NOUN/0/root"] * 9))
    compared = lexspace.compare("starter", own, "cat", top=999).collocates
    assert kept in compared["collocate"] and "zestful" not in compared["collocate"]
    result = lexspace.compare("starter", own)
    assert result.a == "starter" and "adjective:zestful" not in result.words["typical_b"][0]
