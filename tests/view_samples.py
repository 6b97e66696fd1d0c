"""A generated corpus, its spaces, and a table of entities, for the tests of the command line and the views."""

import random
from functools import cache
from types import SimpleNamespace

import numpy as np

import lexspace

SCRIPT, MARKUP, FORMULA, ESCAPE = "<script>alert(1)</script>", "[bold]kiwi[/bold]", "=cmd()", "\x1b[2jfig"
CLASSES = {
    "animal": (["cat", "dog", "horse", "cow", "goat"], ["feed", "pet", "chase"], ["furry", "wild", "tame"]),
    "fruit": (
        ["pear", "plum", "açaí", "荔枝", SCRIPT, MARKUP, FORMULA, ESCAPE],
        ["peel", "eat", "pick"],
        ["ripe", "sweet", "juicy"],
    ),
    "instrument": (["violin", "cello", "flute", "oboe", "harp"], ["tune", "play", "hear"], ["loud", "solo", "muted"]),
}
_TAIL = "long before anybody in the little town by the river had thought of asking them why".split()  # noqa: SIM905


def corpus(seed, swap=()):
    """Sentences such as "Children tune the solo violin long before …", with the two words of `swap` exchanged."""
    rng, swapped, lines = random.Random(seed), dict(zip(swap, swap[::-1], strict=True)), []
    for number in range(1500):
        nouns, verbs, adjectives = CLASSES[rng.choice(list(CLASSES))]
        noun = rng.choice(nouns)
        words = [
            (rng.choice(["children", "farmers", "guests"]), "NOUN", 2, "nsubj"),
            (rng.choice(verbs), "VERB", 0, "root"),
            ("the", "DET", 5, "det"),
            (rng.choice(adjectives), "ADJ", 5, "amod"),
            (swapped.get(noun, noun), "NOUN", 2, "obj"),
            *((word, "X", 2, "dep") for word in _TAIL[: rng.randint(0, len(_TAIL))]),
        ]
        lines += [f"# newdoc id = story-{number // 10}", f"# half = {number // 750}"] * (number % 10 == 0)
        for at, (word, pos, head, label) in enumerate(words, 1):
            lines.append(f"{at}\t{word}\t{word}\t{pos}\t_\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def _write_places(folder):
    """Vectors that encode a position, a size and a side, and a table of those, with gaps and a column of noise."""
    rng = np.random.default_rng(0)
    names = [SCRIPT, *(f"place{number}" for number in range(1, 120))]
    hidden = rng.uniform(-1, 1, (len(names), 3))
    matrix = np.hstack([hidden, np.ones((len(names), 1)), rng.normal(0, 0.05, (len(names), 4))])
    rows = (f"{name} {' '.join(f'{x:.4f}' for x in row)}\n" for name, row in zip(names, matrix, strict=True))
    (folder / "places.txt").write_text("".join(rows))
    table = ["name,latitude,longitude,size,side,noise"]
    for at, (name, (y, x, size)) in enumerate(zip(names, hidden, strict=True)):
        cells = [f"{60 * y:.2f}", f"{100 * x:.2f}", f"{1000 * 30**size:.0f}", "east" if x > 0 else "west"]
        cells += [f"{rng.random():.3f}"]
        cells[2 + at % 3] *= at % 10 != 0
        table.append(",".join([name, *cells]))
    (folder / "places.csv").write_text("\n".join([*table, "Atlantis,1,1,1,east,0.5"]) + "\n")


@cache
def make_samples(base):
    (folder := base / "view-samples").mkdir()
    for name, text in (("a", corpus(0)), ("b", corpus(1, ("cat", "violin")))):
        (folder / f"{name}.conllu").write_text(text, "utf-8")
        lexspace.build(folder / f"{name}.conllu", folder / f"{name}.space", workers=1)
    listed = [f"{word}\t{name}\n" for name, (words, _, _) in CLASSES.items() for word in words]
    (folder / "words.tsv").write_text("".join([*listed, "unicorn\tanimal\n"]), "utf-8")
    (folder / "pairs.csv").write_text("cat,dog,9\npear,plum,8\ncat,plum,2\ncow,harp,1\ncat,unicorn,5\n")
    _write_places(folder)
    files = {"corpus": "a.conllu", "space": "a.space", "other": "b.space", "words": "words.tsv", "pairs": "pairs.csv"}
    files |= {"vectors": "places.txt", "table": "places.csv"}
    return SimpleNamespace(**{name: folder / file for name, file in files.items()})


def cut_figures(page):
    """The cells that stick out of their table's frame or out of the window, and the numbers that are clipped."""
    return page.evaluate("""() => [...document.querySelectorAll("td, th")].filter((cell) => {
        const box = cell.getBoundingClientRect(), frame = cell.closest(".sheet").getBoundingClientRect();
        const edge = Math.min(frame.right, document.documentElement.clientWidth);
        return box.width > 0 && (box.right > edge + 1 || (cell.matches(".number") && cell.scrollWidth > box.width + 1));
    }).map((cell) => cell.textContent)""")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
