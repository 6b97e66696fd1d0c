"""`load`: whatever names a space, to that space."""

import os
import re
from pathlib import Path

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike
from lexspace.space.base import Space

_STARTER = Path(__file__).parents[1] / "data" / "starter.space"


def load(
    source: Space | PathLike, *, layer: int | None = None, template: str | None = None, pooling: str | None = None
) -> Space:
    """Open a space.

    Parameters
    ----------
    source
        A built space's folder; a file of vectors, of triples or of a CLUTO matrix, whose content tells its format;
        `spacy:NAME`; `hf:NAME`; or `starter`. A path that exists wins over the other meanings.
    layer
        Of an `hf:` model or a file of layers. 0 is the embeddings and -1, the default, the last.
    template
        The text in which an `hf:` model reads a name, such as `"Where is {}"`.
    pooling
        `"last"` for the name's last token, `"mean"` for the mean of its tokens, or `"sentence"` for a sentence
        model's own. These are the defaults of causal, masked and sentence models.

    Returns
    -------
    Space

    Examples
    --------
    >>> "violin" in lexspace.load("starter")
    True
    """
    space = _open(source)
    return space if layer is None and not template and not pooling else space.read_at(layer, template, pooling)


def _open(source: Space | PathLike) -> Space:
    if isinstance(source, Space):
        return source
    if not isinstance(source, str | os.PathLike):
        fix = "For vectors in memory, use Space.from_arrays(names, matrix)."
        raise LexspaceError(f"a space is a Space, a path or a name, not {type(source).__name__}. {fix}")
    name = os.fspath(source)
    path = Path(name).expanduser()
    if not (name and os.path.exists(path)):  # noqa: PTH110 (never raises)
        kind, colon, model = name.partition(":")
        if colon and kind == "spacy":
            from lexspace.formats.spacy_vectors import read_spacy

            return read_spacy(model)
        if colon and kind == "hf":
            from lexspace.formats.language_models.model import LanguageModel
            from lexspace.formats.language_models.space import ModelSpace

            return ModelSpace(LanguageModel(model))
        if name != "starter":
            model = name if re.fullmatch(r"[\w-]+/[\w-]+", name) and not path.parent.exists() else "NAME"
            raise LexspaceError(
                f"{name} does not exist. Name a space, a file of vectors, spacy:NAME, hf:{model} or starter."
            )
        path = _STARTER
    if path.is_file():
        from lexspace.formats.reading import read_space

        return read_space(path)
    from lexspace.space.counted import CountSpace

    return CountSpace.stored(path, name)
