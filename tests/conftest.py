import pytest
from corpus_samples import build_text, documents, themed, topical


@pytest.fixture(scope="session", autouse=True)
def _own_cache_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setattr("platformdirs.user_cache_path", lambda name: folder)
        yield


@pytest.fixture(scope="session")
def themed_space(tmp_path_factory):
    return build_text(tmp_path_factory.mktemp("themed"), documents(themed(900)), contexts="syntax,window,patterns")


@pytest.fixture
def small_parts(monkeypatch):
    """Cut corpora into parts of a few sentences, so that small ones take the paths of large ones."""
    monkeypatch.setattr("lexspace.building.settings.LARGEST_PART", 3000)


@pytest.fixture(scope="session")
def topical_space(tmp_path_factory):
    return build_text(tmp_path_factory.mktemp("topical"), topical(900))
