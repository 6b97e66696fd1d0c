"""Compare two random halves of the corpus's documents, and again with two words swapped in one half."""

import random

from common import corpus_files, options, scratch, table

import lexspace

SWAPS = [("city", "water"), ("violin", "tiger")]
WORDS = ["time", "dog", "music", "strong", "eat", "France"]


def write_halves(files, folder):
    draw = random.Random(0)
    for path in files:
        halves = [], []
        for document in path.read_bytes().split(b"# newdoc\n"):
            draw.choice(halves).append(b"# newdoc\n" + document)
        for name, documents in zip("ab", halves, strict=True):
            (folder / name).mkdir(exist_ok=True)
            (folder / name / path.name).write_bytes(b"".join(documents))


def swap(folder, words):
    one, other = (b"\t%b\tNOUN\t" % word.encode() for word in words)
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes().replace(one, b"\0").replace(other, one).replace(b"\0", other))


def main():
    with scratch() as folder:
        write_halves(corpus_files(options(__doc__)), folder)
        a, b = (lexspace.build(folder / name, folder / f"{name}.space") for name in "ab")

        def row(name, result):
            first = ", ".join(
                f"{word} ({change:.0f})" for word, change in result.words.select("word", "change").rows()[:3]
            )
            return [name, f"{result.significant:,} of {result.tested:,}", first]

        rows = [row("none", lexspace.compare(a, b))]
        singles = [lexspace.compare(a, b, word) for word in WORDS]
        for words in SWAPS:
            swap(folder / "b", words)
            rows.append(row(" and ".join(words), lexspace.compare(a, lexspace.build(folder / "b", folder / "c.space"))))
            swap(folder / "b", words)
    print(table(["Swapped", "Significant words", "First three, with their change"], rows))
    significant, tested = (sum(getattr(result, name) for result in singles) for name in ("significant", "tested"))
    print(f"With nothing swapped, {significant} of the {tested:,} collocations of {', '.join(WORDS)} are significant.")


if __name__ == "__main__":
    main()
