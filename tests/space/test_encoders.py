import numpy as np
import pytest

from lexspace import LexspaceError, load
from lexspace.formats import models

library = pytest.importorskip("sentence_transformers", reason="needs the 'encoders' extra")
MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def test_an_encoder_gives_any_name_a_vector(monkeypatch):
    monkeypatch.setattr(models, "MOST_WORDS", 500)
    space = load(f"hf:{MODEL}")
    found = space.vectors(["New_Zealand", "violin-n", " "])
    expected = library.SentenceTransformer(MODEL).encode(["New Zealand", "violin"])
    np.testing.assert_allclose(found.matrix, expected, atol=1e-5)
    assert found.missing == [" "]
    nearest = [word for word, _ in space.most_similar("Father", 3)]
    assert "mother" in nearest and "father" not in nearest


def test_a_folder_that_is_no_model_gets_a_message(tmp_path):
    with pytest.raises(LexspaceError, match="cannot load hf:"):
        load(f"hf:{tmp_path}")


@pytest.fixture(scope="module")
def encoder():
    return library.SentenceTransformer(MODEL)


def test_a_name_that_only_looks_tagged_is_encoded_whole(encoder):
    names = ["Charles_V", "USB-A", "Malcolm_X", "vitamin-a", "body_part", "N/A", "Paris", "Rome", "Oslo"]
    found = load(f"hf:{MODEL}").vectors(names)
    np.testing.assert_allclose(found.matrix, encoder.encode([name.replace("_", " ") for name in names]), atol=1e-5)


def test_a_name_in_a_script_that_the_model_lacks_has_no_vector():
    space = load(f"hf:{MODEL}")
    unreadable = ["ኢትዮጵያ", "ᓄᓇᕗᑦ", "Phnom ភ្នំពេញ"]
    assert space.vectors([*unreadable, "Москва"]).missing == unreadable
    assert unreadable[0] not in space


@pytest.mark.parametrize("module", ["", "2_Dense"])
def test_pickled_weights_are_not_opened(tmp_path, encoder, module):
    import torch
    from safetensors.torch import load_file

    dense = library.sentence_transformer.modules.Dense(384, 8)
    library.SentenceTransformer(modules=[encoder[0], encoder[1], dense]).save(str(tmp_path))
    assert load(f"hf:{tmp_path}")["violin"].shape == (8,)
    torch.save(load_file(tmp_path / module / "model.safetensors"), tmp_path / module / "pytorch_model.bin")
    (tmp_path / module / "model.safetensors").unlink()
    with pytest.raises(LexspaceError, match="its weights are a pickle"):
        load(f"hf:{tmp_path}")
