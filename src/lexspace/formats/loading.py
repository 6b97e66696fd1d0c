"""`load`: whatever names a space, to that space."""

import os
from pathlib import Path

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike
from lexspace.space.base import Space

_STARTER = Path(__file__).parents[1] / "data" / "starter.space"


def load(source: Space | PathLike) -> Space:
    """Open a space.

    Parameters
    ----------
    source
        A built space's folder; a file of vectors, of triples or of a CLUTO matrix, whose content tells its format;
        `spacy:NAME`; `hf:NAME`; or `starter`. A path that exists wins over the other meanings.

    Returns
    -------
    Space

    Examples
    --------
    >>> "violin" in lexspace.load("starter")
    True
    """
    if isinstance(source, Space):
        return source
    if not isinstance(source, str | os.PathLike):
        fix = "For vectors in memory, use Space.from_arrays(names, matrix)."
        raise LexspaceError(f"a space is a Space, a path or a name, not {type(source).__name__}. {fix}")
    name = os.fspath(source)
    path = Path(name).expanduser()
    if not (name and os.path.exists(path)):  # noqa: PTH110 (never raises)
        kind, colon, model = name.partition(":")
        if colon and kind in ("spacy", "hf"):
            from lexspace.formats.models import read_encoder, read_spacy

            return read_spacy(model) if kind == "spacy" else read_encoder(model)
        if name != "starter":
            raise LexspaceError(
                f"{name} does not exist. Name a space, a file of vectors, spacy:NAME, hf:NAME or starter."
            )
        path = _STARTER
    if path.is_file():
        from lexspace.formats.reading import read_space

        return read_space(path)
    from lexspace.space.counted import CountSpace

    return CountSpace.stored(path, name)
