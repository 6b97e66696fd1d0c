"""`hf:` spaces, on real models, against `transformers` given one name at a time."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import lexspace
from lexspace import LexspaceError, load
from lexspace.formats.language_models import tokens

library = pytest.importorskip("sentence_transformers", reason="needs the 'encoders' extra")
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
CAUSAL, MASKED = "distilbert/distilgpt2", "distilbert/distilbert-base-uncased"
NAMES = ["Paris", "Salt Lake City", "São Tomé and Príncipe", "Oslo", "St. John's", "Ouagadougou"]


def test_an_encoder_gives_any_name_a_vector(monkeypatch):
    monkeypatch.setattr(tokens, "MOST_WORDS", 500)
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


def one_at_a_time(model, before, after):
    """For each name: layers × its tokens × dimensions."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, network = AutoTokenizer.from_pretrained(model), AutoModel.from_pretrained(model)
    for name in NAMES:
        with torch.no_grad():
            states = network(**tokenizer(before + name + after, return_tensors="pt"), output_hidden_states=True)
        first = (model != CAUSAL) + len(tokenizer.tokenize(before.rstrip()))
        stop = (model != CAUSAL) + len(tokenizer.tokenize(before + name))
        yield torch.cat(states.hidden_states)[:, first:stop].numpy()


@pytest.mark.parametrize("model", [CAUSAL, MASKED, MODEL])
@pytest.mark.parametrize(("before", "after"), [("", ""), ("Where is ", "? Far away.")])
def test_activations_are_those_of_the_names_own_tokens(model, before, after):
    expected = list(one_at_a_time(model, before, after))
    space = load(f"hf:{model}", template=before + "{}" + after)
    for layer in (0, 3, -1):
        last, mean = (load(space, layer=layer, pooling=pooling)[NAMES] for pooling in ("last", "mean"))
        np.testing.assert_allclose(last, [own[layer, -1] for own in expected], atol=2e-3, rtol=1e-4)
        np.testing.assert_allclose(mean, [own[layer].mean(axis=0) for own in expected], atol=2e-3, rtol=1e-4)


@pytest.mark.parametrize(
    ("model", "kind", "pooling"),
    [(CAUSAL, "causal", "last"), (MASKED, "masked", "mean"), (MODEL, "sentence", "sentence")],
)
def test_info_says_what_is_done(model, kind, pooling):
    info = load(f"hf:{model}").info()
    assert (info.details["model"], info.details["pooling"], info.details["layers"]) == (kind, pooling, 6)
    assert f"a {kind} model" in info.notes[0]


def test_a_required_prompt_is_used_once():
    expected = library.SentenceTransformer("intfloat/e5-small-v2").encode(["query: Oslo"])[0]
    for template in (None, "query: {}"):
        np.testing.assert_allclose(load("hf:intfloat/e5-small-v2", template=template)["Oslo"], expected, atol=1e-5)


def test_a_byte_level_vocabulary_gives_words(monkeypatch):
    monkeypatch.setattr(tokens, "MOST_WORDS", 50_000)
    words = set(load(f"hf:{CAUSAL}"))
    assert {"café", "violin"} <= words and not any("Ã" in word[1:] or "Ġ" in word for word in words)


def test_a_special_token_in_a_name_is_text():
    space = load(f"hf:{MASKED}")
    np.testing.assert_allclose(space["[SEP]"], space["[ sep ]"], atol=1e-5)


@pytest.fixture
def works():
    titles = [f"The {word} of {name}" for word in ("Fall", "Song", "Night", "Book", "Map") for name in NAMES]
    years = np.random.default_rng(0).normal(1950, 30, 30)
    return pl.DataFrame({"title": titles, "Creator": ["Austen", "Verdi"] * 15, "year": years})


def test_a_template_reads_other_columns_and_does_not_probe_them(works):
    result = lexspace.probe(f"hf:{CAUSAL}", works, template="{creator}'s {title}", layers="1-2")
    spelt = [f"{creator}'s {title}" for title, creator, _ in works.rows()]
    layers = [load(f"hf:{CAUSAL}", layer=layer)[spelt] for layer in (1, 2)]
    expected = lexspace.probe(layers, works.drop("Creator"))
    assert result.spaces["r2"].to_list() == pytest.approx(expected.spaces["r2"].to_list(), abs=1e-3)
    assert result.attributes["name"].to_list() == ["year"]
    with pytest.raises(LexspaceError, match=r"names 'author', but the columns .* 'Creator'"):
        lexspace.probe(f"hf:{CAUSAL}", works, template="{author}'s {}")


def test_a_second_run_does_not_load_the_model(works, tmp_path):
    works.write_csv(tmp_path / "works.csv")
    script = f"""if True:
        import sys, lexspace, platformdirs, pathlib
        platformdirs.user_cache_path = lambda name: pathlib.Path("cache")
        print(lexspace.probe("hf:{CAUSAL}", "works.csv", layers="all").spaces["r2"].to_list())
        print("torch" in sys.modules)"""
    first, second = (subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).splitlines() for _ in "12")
    assert (first[1], second[1]) == (b"True", b"False") and first[0] == second[0]


def test_a_model_that_is_saved_anew_is_run_anew(works, tmp_path, encoder):
    encoder.save(str(tmp_path))
    before = load(f"hf:{tmp_path}")[works["title"]]
    library.SentenceTransformer("intfloat/e5-small-v2").save(str(tmp_path))
    assert np.abs(load(f"hf:{tmp_path}")[works["title"]] - before).max() > 0.05


def test_a_text_that_is_cut_is_named_also_from_the_cache(works):
    table = works.with_columns(pl.col("title").replace("The Map of Oslo", "Oslo " * 300))
    for _ in range(2):
        assert any("256 tokens at most" in note for note in lexspace.probe(f"hf:{MODEL}", table, entity="title").notes)


def test_a_column_that_a_causal_model_cannot_see_is_still_probed(works):
    result = lexspace.probe(f"hf:{CAUSAL}", works, template="{} by {Creator}")
    assert result.attributes.height > 1 and any("cannot see 'Creator'" in note for note in result.notes)


def test_a_causal_model_has_telling_neighbours(monkeypatch):
    monkeypatch.setattr(tokens, "MOST_WORDS", 1500)
    neighbours = dict(load(f"hf:{CAUSAL}", template="I saw {}").most_similar("father", 5))
    assert "mother" in neighbours and max(neighbours.values()) < 0.95
