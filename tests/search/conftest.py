from types import SimpleNamespace

import pytest
from corpus_samples import build_text
from search_samples import as_conllu, random_corpus


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    """A random corpus, and its space in several parts."""
    sentences = random_corpus(400, seed=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexspace.building.settings.LARGEST_PART", 20_000)
        space = build_text(tmp_path_factory.mktemp("drawn"), as_conllu(sentences))
    assert len(space.facts["text"]["segments"]) > 3
    return SimpleNamespace(sentences=sentences, space=space)
