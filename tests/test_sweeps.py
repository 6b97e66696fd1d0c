import pytest
import sweeps
from corpus_samples import build_text, zipfian

import lexspace


@pytest.fixture(scope="module")
def spaces(tmp_path_factory):
    """Two spaces of several parts. The second spells most common words with a capital."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexspace.building.settings.LARGEST_PART", 100_000)
        texts = zipfian(3000), zipfian(2000, seed=1, capitals=0.55)
        built = [build_text(tmp_path_factory.mktemp("sweep"), text) for text in texts]
    assert len(built[0].facts["text"]["segments"]) > 4
    return built


@pytest.fixture(scope="module")
def words(spaces):
    return sweeps.draw_words(spaces[0], 200)


@pytest.mark.parametrize(
    "sweep", [sweeps.sweep_sketches, sweeps.sweep_neighbours, sweeps.sweep_contrasts, sweeps.sweep_classes]
)
def test_what_an_answer_shows_equals_the_lines_behind_it(spaces, words, sweep):
    assert sweep(spaces[0], words).total() > 50


def test_what_a_comparison_shows_equals_the_lines_behind_it(spaces, words):
    assert sweeps.sweep_comparisons(*spaces, words).total() > 500


@pytest.mark.parametrize("bundled", [False, True])
def test_every_export_loads_back_to_the_same_labelled_values(spaces, tmp_path, bundled):
    space = lexspace.load("starter") if bundled else spaces[0]
    assert min(sweeps.sweep_exports(space, sweeps.draw_words(space, 200), tmp_path).values()) > 50
