"""Parsing speed and agreement against spaCy's own `nlp.pipe`, and the gain from a second worker.

Both sides get the same paragraphs, a freshly loaded model without NER, and one thread. Our time includes writing
compressed CoNLL-U; spaCy's does not. The text is that of the UD treebanks under DIR/treebanks, or a file given with
--text (English, plain).
"""

import gzip
import lzma
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path

import spacy
from common import options
from threadpoolctl import threadpool_limits

from lexspace.building.parse import parse
from lexspace.inputs.documents.paragraphs import paragraphs

BATCH_SIZES = (4, 16, 64, 256)
TREEBANKS = {"en": "en_ewt.conllu.xz", "de": "de_gsd-test.conllu.xz"}


def treebank_text(path):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        sentences = [line.removeprefix("# text = ").strip() for line in file if line.startswith("# text = ")]
    return list(paragraphs(" ".join(sentences[at : at + 8]) for at in range(0, len(sentences), 8)))


def first_words(texts, words):
    taken = []
    for text in texts:
        if words <= 0:
            break
        taken.append(text)
        words -= text.count(" ") + 1
    return taken


def stock(model, texts, batch_size):
    nlp = spacy.load(model, exclude=["ner"])
    started = time.process_time()
    docs = list(nlp.pipe(texts, batch_size=batch_size))
    return time.process_time() - started, docs


def ours(model, texts):
    with tempfile.TemporaryDirectory() as folder:
        parse("1 2 3", folder, model=model)  # loads the model, which is not timed for spaCy either
        started = time.process_time()
        parsed = parse(texts, folder, model=model, workers=1)
        seconds = time.process_time() - started
        lines = (line for path in parsed.files for line in gzip.decompress(path.read_bytes()).decode().splitlines())
        return seconds, [line.split("\t") for line in lines if line[:1].isdigit()]


def agreement(rows, docs):
    """The share of tokens whose form, lemma, tags, features, head and label all match."""
    tokens = [token for doc in docs for token in doc]
    same = 0
    for row, token in zip(rows, tokens, strict=True):
        offset = int(row[6]) and int(row[6]) - int(row[0])
        wanted = [token.text, token.lemma_, token.pos_, token.tag_, str(token.morph) or "_", token.dep_]
        same += [*row[1:6], row[7]] == wanted and offset == token.head.i - token.i
    return same / len(tokens)


def per_core(model, texts):
    texts = [text.replace("’", "'").replace("‘", "'") for text in texts]  # as lexspace gives them to the parser
    trial = first_words(texts, 25_000)
    batch_size = min(BATCH_SIZES, key=lambda size: stock(model, trial, size)[0])
    theirs, docs = stock(model, texts, batch_size)
    seconds, rows = ours(model, texts)
    speeds = f"{len(rows) / theirs:,.0f} (batches of {batch_size}) | {len(rows) / seconds:,.0f}"
    print(f"| {model} | {len(rows):,} | {speeds} | {theirs / seconds:.1f}x | {agreement(rows, docs):.3%} |", flush=True)


def whole_run(source, workers):
    """Wall time of a new process, so that starting up counts."""
    code = "import sys; from lexspace.building.parse import parse; "
    code += "print(parse(sys.argv[1], sys.argv[2], workers=int(sys.argv[3])).tokens)"
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        tokens = int(subprocess.check_output([sys.executable, "-c", code, source, folder, str(workers)]))
        return tokens, time.perf_counter() - started


def main():
    args = options(__doc__, corpus=False)
    texts = {language: treebank_text(args.data / "treebanks" / name) for language, name in TREEBANKS.items()}

    print("| Model | Tokens | `nlp.pipe`, tokens/s | lexspace, tokens/s | Ratio | Tokens identical |")
    print("| --- | --- | --- | --- | --- | --- |")
    with threadpool_limits(1):
        for model, words in (("en_core_web_sm", 180_000), ("de_core_news_sm", 60_000), ("en_core_web_lg", 60_000)):
            if find_spec(model):
                per_core(model, first_words(texts[model[:2]], words // 10 if args.quick else words))

    print("\n| Workers | Tokens (the text, repeated) | Seconds, with start-up | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "text.txt")
        source.write_text("\n".join(first_words(cycle(texts["en"]), 100_000 if args.quick else 3_000_000)), "utf-8")
        runs = {workers: whole_run(source, workers) for workers in (1, 2)}
    for workers, (tokens, seconds) in runs.items():
        print(f"| {workers} | {tokens:,} | {seconds:.1f} | {runs[1][1] / seconds:.2f}x |")


if __name__ == "__main__":
    main()
