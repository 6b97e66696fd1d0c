"""A user's own sentences, unparsed: where a word stands in each, and which words of the space stand around it."""

import numpy as np
import polars as pl

from lexspace.search.senses.clues import Surroundings
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry, fold, folded
from lexspace.space.topics.company import REACH
from lexspace.space.topics.topics import NOT_INDEXED, Topics

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = rf"\s*(?:[{_UNSPACED}]|[\w--[{_UNSPACED}]]+|\S)"
"""With the space before it. Where a script has no spaces, each letter is a token, and words are runs of tokens."""
_LONGEST_WORD = 4  # tokens


def tokenise(sentences: pl.Series) -> pl.DataFrame:
    """line, place (among its tokens), form, key (folded), start and stop (in its characters)."""
    table = sentences.str.extract_all(_TOKEN).to_frame("form").with_row_index("line").explode("form").drop_nulls()
    stop = pl.col("form").str.len_chars().cum_sum().over("line").cast(pl.Int64)
    table = table.with_columns(pl.col("form").str.strip_chars(), place=pl.int_range(pl.len()).over("line"), stop=stop)
    return table.with_columns(key=folded(pl.col("form")), start=pl.col("stop") - pl.col("form").str.len_chars())


def find_word(space: CountSpace, tokens: pl.DataFrame, typed: str, entry: Entry | None) -> pl.DataFrame:
    """line, first and last (places), start and stop, of its first occurrence in each sentence, in any of its forms."""
    spellings = [typed]
    for spelling in dict.fromkeys([typed, entry.spelling if entry else typed]):
        words = spelling.split()
        spellings += _forms_of(space, spelling)
        for at, word in enumerate(words):  # one word of a phrase may be inflected
            spellings += [" ".join([*words[:at], form, *words[at + 1 :]]) for form in _forms_of(space, word)]
    runs = _runs(tokens, _as_runs(pl.Series(spellings).unique()))
    return runs.sort("line", "first", -pl.col("last")).unique("line", keep="first", maintain_order=True)


def surroundings(space: CountSpace, topics: Topics, tokens: pl.DataFrame, nodes: pl.DataFrame) -> Surroundings:
    """Of the occurrences that `find_word` found."""
    near = _words(space, topics, tokens).join(nodes.with_row_index("occurrence"), on="line", suffix="_node")
    is_before = pl.col("last") < pl.col("first_node")
    distance = (
        pl.when(is_before).then(pl.col("first_node") - pl.col("last")).otherwise(pl.col("first") - pl.col("last_node"))
    )
    near = near.with_columns(distance=distance, is_before=is_before).filter(pl.col("distance") > 0)
    near = near.sort("occurrence", "distance", "word").filter(
        pl.int_range(pl.len()).over("occurrence", "is_before") < REACH
    )
    columns = (near[name].to_numpy().astype(np.int64) for name in ("occurrence", "word", "distance"))
    occurrences, words, distances = columns
    return Surroundings(nodes.height, occurrences, words, distances, np.ones(near.height, bool))


def _forms_of(space: CountSpace, lemma: str) -> list[str]:
    if not space.forms:
        return [lemma]
    namesakes = np.array(space.counts.vocabulary.folding_to(fold(lemma)))
    return [lemma, *space.forms.spell(np.flatnonzero(np.isin(space.forms.words, namesakes)))]


def _words(space: CountSpace, topics: Topics, tokens: pl.DataFrame) -> pl.DataFrame:
    """line, first, last and word, for each indexed word. A word of several tokens stands for all of them."""
    commonest_first = topics.words[np.argsort(-topics.vocabulary.frequencies[topics.words], kind="stable")]
    known = _as_runs(topics.vocabulary.spell(commonest_first)).with_columns(
        word=pl.lit(pl.Series(commonest_first)).gather("row")
    )
    known = known.filter(pl.col("size").is_between(2, _LONGEST_WORD)).unique("run", keep="first")
    joined = _runs(tokens, known).join(known, on="run").select("line", "first", "last", pl.col("word").cast(pl.Int64))
    absorbed = joined.select("line", place=pl.int_ranges("first", pl.col("last") + 1)).explode("place")

    single = tokens.join(absorbed, on=["line", "place"], how="anti")
    single = single.with_columns(form=pl.when(pl.col("place") > 0).then("form").otherwise("key"))
    word_of = {form: _word_of(space, topics, form) for form in single["form"].unique()}
    word = pl.col("form").replace_strict(word_of, default=None, return_dtype=pl.Int64)
    return pl.concat([joined, single.select("line", first="place", last="place", word=word).drop_nulls()])


def _word_of(space: CountSpace, topics: Topics, form: str) -> int | None:
    """The word that most such tokens belong to. Capitals inside a sentence ask for a name."""
    entries = space.readings.candidates([fold(form)])[0]
    if not form.islower():
        entries = [entry for entry in entries if entry.spelling == form and not entry.is_slip] or entries
    best = max(entries, key=lambda entry: entry.tokens, default=None)
    return best.row if best and topics.place_of_word[best.row] != NOT_INDEXED else None


def _as_runs(spellings: pl.Series) -> pl.DataFrame:
    """row, run (its tokens' keys, with spaces between) and size."""
    keys = tokenise(spellings.str.replace_all("_", " ")).group_by(row="line", maintain_order=True).agg("key")
    return keys.select("row", run=pl.col("key").list.join(" "), size=pl.col("key").list.len())


def _runs(tokens: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    """line, first, last, start, stop and run, wherever the tokens make one of the wanted runs."""
    found = []
    for size in wanted["size"].unique().sort().to_list() or [1]:
        run = pl.concat_str([pl.col("key").shift(-at) for at in range(size)], separator=" ")
        last, stop, last_line = (pl.col(name).shift(1 - size) for name in ("place", "stop", "line"))
        table = tokens.select("line", "start", first="place", last=last, stop=stop, run=run, last_line=last_line)
        is_wanted = pl.col("run").is_in(wanted["run"].implode()) & (pl.col("line") == pl.col("last_line"))
        found.append(table.filter(is_wanted).drop("last_line"))
    return pl.concat(found)
