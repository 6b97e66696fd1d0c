import numpy as np
import pytest

from lexspace import LexspaceError, load
from lexspace.space.formats import models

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
