import numpy as np
import pytest
from view_samples import SCRIPT

import lexspace
from lexspace.views.html import save_report

# Pairs of labels that overlap, and labels that stick out of their figure.
_BADLY_PLACED = """() => [...document.querySelectorAll("svg.figure")].flatMap((figure) => {
    const frame = figure.getBoundingClientRect();
    const labels = [...figure.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const outside = (a) =>
        Math.max(frame.left - a.left, a.right - frame.right, frame.top - a.top, a.bottom - frame.bottom) > 1;
    return labels.flatMap(([name, box], at) => [
        ...(outside(box) ? [name] : []),
        ...labels.slice(0, at).filter(([, other]) => meet(box, other)).map(([other]) => `${name} | ${other}`),
    ]);
})"""


def crowd():
    """More clusters and words than a figure draws, with names of many lengths."""
    rng = np.random.default_rng(0)
    names = [f"{'Wm' * rng.integers(20)}{number}" for number in range(1500)]
    space = lexspace.Space.from_arrays(names, rng.normal(size=(len(names), 8)))
    return lexspace.cluster(space, {name: f"class {rng.integers(70)}" for name in names})


def layers(samples):
    plain = lexspace.load(samples.vectors)
    names = list(plain)
    noise = np.random.default_rng(0).normal(size=plain[names].shape)
    stack = np.stack([plain[names] + share * noise for share in (3, 1, 0.2, 2)])
    spaces = {"a model with a very long name " * 3: lexspace.Space.from_arrays(names, stack), "plain": samples.vectors}
    return lexspace.probe(spaces, samples.table)


RESULTS = {
    "cluster": (lambda s: lexspace.cluster(s.space, s.words), ["Map", "against known classes", "Tree", SCRIPT]),
    "crowd": (lambda s: crowd(), ["Only the 60 tightest", "Misplaced words", "The first 1,000 of"]),
    "one cluster": (lambda s: lexspace.cluster(s.space, ["cat", "dog"], 1), ["2 words in 1 cluster"]),
    "ablate": (lambda s: lexspace.ablate(s.space, s.words, seeds=1), ["95% intervals", "Each context alone"]),
    "probe": (lambda s: lexspace.probe(s.vectors, s.table), ["against the baseline", "against true values", "arrow"]),
    "layers": (lambda s: layers(s), ["Layer by layer", "best: ", "The largest errors"]),
    "fill": (lambda s: lexspace.fill_table(s.vectors, s.table), ["80% interval", "Left empty", SCRIPT]),
    "sketch": (lambda s: lexspace.sketch(s.space, "peel"), ["objects of peel", SCRIPT]),
    "compare": (lambda s: lexspace.compare(s.space, s.other, "cat"), ["More typical of A", "More typical of B"]),
    "changes": (lambda s: lexspace.compare(s.space, s.other), ["differs most", "violin"]),
    "evaluate": (lambda s: lexspace.evaluate(s.space, s.pairs), ["Spearman", "unicorn"]),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_report_stands_alone_and_is_legible_at_any_width(page, samples, tmp_path, name):
    make, phrases = RESULTS[name]
    save_report(make(samples), report := tmp_path / "report.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert requests == [report.as_uri()]
    assert page.locator("script, [href], [src]").count() == 0
    text = page.locator("main").inner_text()
    assert [phrase for phrase in phrases if phrase not in text] == []
    for width in (1280, 800, 375):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate(_BADLY_PLACED) == []


def test_the_map_holds_every_word_once(page, samples, tmp_path):
    result = lexspace.cluster(samples.space, ["cat", "dog", "pear", "plum", "violin", "harp"], 3)
    save_report(result, report := tmp_path / "report.html")
    page.goto(report.as_uri())
    drawn = page.get_by_role("img", name="A map").locator("tspan:not([class])").all_text_contents()
    assert sorted(drawn) == sorted(result.words["word"])


def test_a_notebook_view_takes_the_colour_of_its_page_and_styles_nothing_else(page, samples):
    fragment = lexspace.sketch(samples.space, "peel")._repr_html_()
    page.set_content(f'<body style="color: rgb(1, 2, 3)"><h1>Mine</h1>{fragment}')
    styles = page.locator("h1").evaluate_all("all => all.map(getComputedStyle).map(s => [s.color, s.marginTop])")
    assert [colour for colour, _ in styles] == ["rgb(1, 2, 3)"] * 2
    assert styles[0][1] != styles[1][1] == "0px"
    assert SCRIPT in page.locator(".lexspace").inner_text()
