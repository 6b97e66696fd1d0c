"""Time every command as a whole process, and its Python call, on a tiny input, a usual one and ten times that."""

import shutil
from collections import defaultdict
from functools import partial
from itertools import islice
from urllib.request import urlopen

import numpy as np
import polars as pl
from common import build, command, corpus_files, options, scratch, table, timed

import lexspace

SIZES = ("tiny", "usual", "ten times")
rows = defaultdict(lambda: ["", "", ""])


def measure(name, size, arguments, call, reset=lambda: None):
    reset()
    whole = command(*arguments).seconds
    reset()
    rows[name][size] = f"{whole:.2f} / {timed(call)[0]:.2f}"


def measure_build(name, size, inputs, space):
    def reset():
        for folder in (space, space.with_name(f"{space.name}.work")):
            shutil.rmtree(folder, ignore_errors=True)

    measure(name, size, ["build", *inputs, "-o", space], lambda: lexspace.build(inputs, space), reset)


def corpus_commands(given, size, inputs, folder):
    path, word = folder / "s", "time" if size else "Jahr"
    measure_build("`build`", size, inputs, path)
    space = lexspace.load(path)
    words, pairs = given.data / "categories" / "ap402.tsv", given.data / "similarity" / "men.csv"
    if not size:
        nouns = [word for word, _ in space.most_similar(word, 20)]
        words, pairs = folder / "words.csv", folder / "pairs.csv"
        pl.DataFrame({"word": nouns, "class": [f"c{at % 4}" for at in range(len(nouns))]}).write_csv(words)
        pl.DataFrame({"word1": nouns[1:], "word2": nouns[:-1], "rating": range(len(nouns) - 1)}).write_csv(pairs)
        shutil.rmtree(path / "cache")
    rows["preparing the nouns, once"][size] = f"{command('similar', path, word).seconds:.2f}"
    measure("`info`", size, ["info", path], lambda: lexspace.load(path).info())
    measure("`similar`", size, ["similar", path, word], lambda: lexspace.load(path).most_similar(word))
    rows["finding the topics, once"][size] = f"{command('similar', path, word, '--recipe', 'topic').seconds:.2f}"
    out = folder / "out.bin"
    rows["preparing all other words, once"][size] = f"{command('export', path, out).seconds:.2f}"
    for name, arguments in {
        "sketch": [word], "senses": [word], "lines": [word], "frequency": [word], "words": [], "compare": [path],
        "cluster": [words], "ablate": [words], "evaluate": [pairs], "export": [out],
    }.items():  # fmt: skip
        call = getattr(lexspace, name)
        measure(f"`{name}`", size, [name, path, *arguments], lambda call=call, rest=arguments: call(path, *rest))
    measure("`words --phrases`", size, ["words", path, "--phrases"], lambda: lexspace.words(path, phrases=True))


def parse_command(size, files, folder):
    sentences = (line[9:] for line in files[-1].open(encoding="utf-8") if line.startswith("# text = "))
    text, parsed = folder / "text.txt", folder / "parsed"
    text.write_text("".join(islice(sentences, (100, 2000, 20_000)[size])), "utf-8")

    def reset():
        shutil.rmtree(parsed, ignore_errors=True)

    measure("`parse`", size, ["parse", text, "-o", parsed], lambda: lexspace.parse(text, parsed), reset)


def explorer(path):
    site = lexspace.explore(path, port=0, open_browser=False)
    words = ("time", "have", "other", "violin", "quince")
    times = [
        [view, *(round(1000 * timed(lambda url: urlopen(url).read(), f"{site.url}{view}?word={w}")[0]) for w in words)]
        for view in ("sketch", "similar", "lines")
    ]
    site.close()
    return table(["The explorer on the full space, ms", *(f"*{word}*" for word in words)], times)


def small_files(files, count, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    documents = (document for path in reversed(files) for document in path.read_bytes().split(b"# newdoc\n")[1:])
    for number, document in enumerate(islice(documents, count)):
        (folder / f"{number}.conllu").write_bytes(document)
    return folder


def dense_commands(size, folder):
    """Seeded vectors in 50 overlapping groups, and tables whose columns are noisy functions of them."""
    random, words = np.random.default_rng(0), (500, 5000, 50_000)[size]
    matrix = (
        random.normal(size=(50, 300))[random.integers(50, size=words)] + 2 * random.normal(size=(words, 300))
    ).astype("f4")
    names, path = [f"w{row}" for row in range(words)], folder / "vectors.bin"
    lexspace.export(lexspace.Space.from_arrays(names, matrix), path)
    measure("`similar`, dense", size, ["similar", path, "w1"], lambda: lexspace.load(path).most_similar("w1"))
    measure("`cluster`, dense", size, ["cluster", path, "-k", 50], lambda: lexspace.cluster(path, k=50))
    for kind, shape in (("long", ((100, 1000, 10_000)[size], 20)), ("wide", (250, (30, 300, 3000)[size]))):
        values = matrix[: shape[0], :5] @ random.normal(size=(5, shape[1])) + random.normal(size=shape)
        values[random.random(shape) < 0.05] = np.nan
        frame = pl.DataFrame(values.round(3)).fill_nan(None).insert_column(0, pl.Series("entity", names[: shape[0]]))
        frame.write_csv(csv := folder / "table.csv")
        if kind == "long":
            np.save(layers := folder / "layers.npy", [np.roll(matrix[: shape[0]], at, axis=0) for at in range(6)])
            measure("`probe`, six layers", size, ["probe", layers, csv], partial(lexspace.probe, layers, csv))
        measure(f"`probe`, a {kind} table", size, ["probe", path, csv], lambda csv=csv: lexspace.probe(path, csv))
        arguments = ["fill", path, csv, "-o", folder / "filled.csv"]
        measure(f"`fill`, a {kind} table", size, arguments, lambda csv=csv: lexspace.fill(path, csv))


def main():
    given = options(__doc__)
    files, german = corpus_files(given), given.data / "treebanks" / "de_gsd-test.conllu.xz"
    with scratch() as folder:
        build([german], folder / "s")
        lexspace.cluster(lexspace.build(german, folder / "s"), ["Jahr", "Tag", "Stadt"], k=2)  # imports, and compiles
        lexspace.parse("Cats chase mice.", folder / "parsed")
        for size, inputs in enumerate([[german], files[::10], files][: 2 if given.quick else 3]):
            corpus_commands(given, size, inputs, folder)
            parse_command(size, files, folder)
            many = small_files(files, (200, 2000, 20_000)[size], folder / "many")
            measure_build("`build`, a file a document", size, [many], folder / "m")
            dense_commands(size, folder)
        print(table(["Seconds: whole process / Python call", *SIZES], [[name, *times] for name, times in rows.items()]))
        print(explorer(folder / "s"))
    print(f"`lexspace --help` takes {command('--help').seconds:.2f} s.")


if __name__ == "__main__":
    main()
