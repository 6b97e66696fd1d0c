import random
from contextlib import suppress

import pytest
from corpus_samples import build_text, conllu, contexts_of, themed

from lexspace import LexspaceError, sketch


def build_with(folder, definitions, text=None):
    (folder / "own.paths").write_bytes(definitions.encode())
    return build_text(folder, text or conllu(*themed(90)), contexts=str(folder / "own.paths"))


def test_a_file_of_a_few_lines(tmp_path):
    definitions = "\ufeff# mine\r\ninclude paper\r\n[time]\r\nwhen: VERB >prep=In NOUN ; when to X  # seasons\r\n"
    space = build_with(tmp_path, definitions)
    assert contexts_of(space, "feed", "time") == {"when:spring"}
    assert sketch(space, "feed").collocates["heading"].to_list() == ["when to X"]
    assert contexts_of(space, "spring", "own") == set()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a: NOUN <object VERB", "'<object' is not an edge"),
        ("a: NOUN <obj", "a path is a part of speech"),
        ("a: NOUNS <obj VERB", "'NOUNS' is not a part of speech"),
        ("a: NOUN" + " >conj NOUN" * 7, "6 steps at most"),
        ("a_{}: NOUN <obj VERB", "may hold one {}"),
        ("a: NOUN <obj=to VERB", "only `prep`, `pattern` and `edge`"),
        ("a: OPEN ~500 OPEN", "~1 to ~50"),
        ('a: "the" [NOUN]', "one collocate"),
        ("include nothing", "one of the presets"),
        ("hide b", "not defined above"),
        ("ok: NOUN >amod ADJ", "defined above"),
        ("what is this", "expected a definition"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, line, cause):
    with pytest.raises(LexspaceError, match=r"own\.paths, line 2: ") as error:
        build_with(tmp_path, f"ok: NOUN <obj VERB\n{line}\n")
    assert cause in str(error.value)


def test_paths_that_explode_are_refused(tmp_path):
    star = conllu("hub/NOUN/0/root " + " ".join(f"w{n}/NOUN/1/conj" for n in range(3000)))
    with pytest.raises(LexspaceError, match="more often than can be counted"):
        build_with(tmp_path, "a: NOUN" + " >conj NOUN" * 6, star)


def test_random_definitions_build_or_are_refused(tmp_path):
    draw, built = random.Random(0), 0
    tags, edges = (
        ["NOUN", "ANY", "VERB|ADJ", "[NOUN]", '"the"', "|"],
        ["<obj", ">conj", ">edge", "<edge", ">prep=", "~2", "OPEN", "<"],
    )
    for _ in range(150):
        terms = [draw.choice(edges if at % 2 else tags) for at in range(draw.choice([1, 3, 3, 3, 5]))]
        with suppress(LexspaceError):
            built += len(build_with(tmp_path, f"{draw.choice(['a', 'a', 'a{}', '{'])}: {' '.join(terms)}")) > 0
    assert built > 3
