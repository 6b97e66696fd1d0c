"""The peer: gensim's skip-gram, trained on the same corpus's lemmas."""

import os
import time

import polars as pl
from gensim.models import Word2Vec


def write_lemmas(files, path):
    """One sentence a line, without punctuation. This is not counted in gensim's time."""
    with path.open("wb") as out:
        for file in files:
            words = pl.read_csv(
                file, separator="\t", has_header=False, quote_char=None, comment_prefix="#",
                schema={f"c{at}": pl.String for at in range(10)},
            ).drop_nulls("c0")  # fmt: skip
            sentences = (
                words.with_columns(sentence=(pl.col("c0") == "1").cum_sum())
                .filter(pl.col("c3") != "PUNCT")
                .group_by("sentence", maintain_order=True)
                .agg(pl.col("c2").str.to_lowercase().str.join(" "))
            )
            sentences.select("c2").write_csv(out, include_header=False, quote_style="never")


def train(lemmas, epochs, window=2):
    """The vectors, the wall time of the epochs alone, and the CPU time of all."""
    cpu = time.process_time()
    model = Word2Vec(vector_size=300, window=window, min_count=3, sg=1, workers=os.cpu_count())
    model.build_vocab(corpus_file=str(lemmas))
    start = time.perf_counter()
    model.train(corpus_file=str(lemmas), total_words=model.corpus_total_words, epochs=epochs)
    return model.wv, time.perf_counter() - start, time.process_time() - cpu
