import numpy as np
import polars as pl
import pytest
from view_samples import SCRIPT, cut_figures, scrolls_sideways

import lexspace
from lexspace.cli import main
from lexspace.views.html import save_report

# Pairs of labels that overlap, and labels that stick out of their figure.
_BADLY_PLACED = """() => [...document.querySelectorAll("svg.figure")].flatMap((figure) => {
    figure.querySelectorAll(".halo").forEach((text) => text.classList.remove("halo")); // Firefox would measure it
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
    "ablate": (
        lambda s: lexspace.ablate(s.space, s.words, seeds=1),
        ["95% intervals", "II (object of a verb)", "t+: t without"],
    ),
    "probe": (lambda s: lexspace.probe(s.vectors, s.table), ["against the baseline", "against true values", "arrow"]),
    "layers": (lambda s: layers(s), ["Layer by layer", "best: ", "The largest errors"]),
    "fill": (lambda s: lexspace.fill_table(s.vectors, s.table), ["80% interval", "Left empty", SCRIPT]),
    "sketch": (lambda s: lexspace.sketch(s.space, "peel"), ["objects of peel", "logDice: how", SCRIPT]),
    "compare": (lambda s: lexspace.compare(s.space, s.other, "cat"), ["More typical of A", "More typical of B"]),
    "changes": (lambda s: lexspace.compare(s.space, s.other), ["differs most", "violin"]),
    "evaluate": (lambda s: lexspace.evaluate(s.space, s.pairs), ["Spearman", "unicorn", "All 4 pairs"]),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_report_stands_alone_and_is_legible_at_any_width(page, samples, tmp_path, name):
    make, phrases = RESULTS[name]
    save_report(make(samples), report := tmp_path / "report.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert set(requests) <= {report.as_uri()}
    assert page.locator("script, [href], [src]").count() == 0
    text = page.locator("main").inner_text()
    assert "Made by lexspace." in text
    assert [phrase for phrase in phrases if phrase not in text] == []
    for width in (1280, 800, 560, 375):
        page.set_viewport_size({"width": width, "height": 800})
        assert not scrolls_sideways(page)
        assert cut_figures(page) == []
        assert page.evaluate(_BADLY_PLACED) == []


def test_the_map_holds_every_word_once(page, samples, tmp_path):
    result = lexspace.cluster(samples.space, ["cat", "dog", "pear", "plum", "violin", "harp"], 3)
    save_report(result, report := tmp_path / "report.html")
    page.goto(report.as_uri())
    drawn = page.get_by_role("img", name="A map").locator("tspan:not([class])").all_text_contents()
    assert sorted(drawn) == sorted(result.words["word"])


def test_a_notebook_view_takes_the_colour_of_its_page_and_styles_nothing_else(page, samples):
    fragment = lexspace.sketch(samples.space, "peel")._repr_html_()
    page.set_content(f'<!doctype html><body style="color: rgb(1, 2, 3)"><h1>Mine</h1>{fragment}')
    styles = page.locator("h1").evaluate_all("all => all.map(getComputedStyle).map(s => [s.color, s.marginTop])")
    assert [colour for colour, _ in styles] == ["rgb(1, 2, 3)"] * 2
    assert styles[0][1] != styles[1][1] == "0px"
    assert SCRIPT in page.locator(".lexspace").inner_text()


def test_a_report_names_its_command_and_folds_a_long_list(page, samples, tmp_path):
    missing = [f"nothing{number}" for number in range(100)]
    (listed := tmp_path / "my list.txt").write_text("\n".join(["cat", "dog", "pear", "plum", *missing]))
    report = tmp_path / "report.html"
    assert main(["cluster", str(samples.space), str(listed), "--report", str(report)]) == 0
    page.goto(report.as_uri())
    assert f"lexspace cluster {samples.space} '{listed}' --report" in page.locator(".call").inner_text()
    assert "nothing99" not in page.locator(".warning").inner_text()
    page.get_by_text("and 90 more").click()
    assert all(word in page.locator(".warning").inner_text() for word in missing)


def test_the_report_of_a_large_fill_shows_every_entity(page, tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 1)) + random.normal(0, 0.1, (200, 12))
    values[random.random(values.shape) < 0.5] = np.nan
    table = pl.DataFrame(values, [f"size {'x' * number}" for number in range(12)], nan_to_null=True)
    result = lexspace.fill_table(table.with_columns(name=pl.format("town{}", pl.int_range(200))))
    result.save(report := tmp_path / "fill.html")
    page.goto(report.as_uri())
    shown = page.locator("section", has_text="Predictions").locator("td:first-child").all_text_contents()
    assert result.cells.height > 1000 and set(shown) == set(result.cells["entity"])


def test_the_worst_disagreements_with_the_ratings_are_listed(page, samples, tmp_path):
    rated = [("cat", "dog", 1), ("pear", "plum", 8), ("cow", "goat", 7), ("cat", "plum", 2), ("cow", "harp", 9)]
    lexspace.evaluate(samples.space, rated).save(report := tmp_path / "report.html")
    page.goto(report.as_uri())
    firsts = page.locator("tbody:first-of-type td:first-child").all_text_contents()
    assert firsts == ["cat, dog", "cow, harp"]
