"""Finding, fetching and loading spaCy's pipelines. Finding one does not import spaCy."""

import hashlib
import importlib
import importlib.util
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexspace.errors import LexspaceError
from lexspace.files import PathLike
from lexspace.progress import log

if TYPE_CHECKING:
    from spacy.language import Language

_PUBLISHED_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_[a-z]+")
_UNUSED = ["ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat"]


class Model(NamedTuple):
    name: str
    """An installed package, or a folder's absolute path."""
    digest: str
    """Changes when the model is upgraded or retrained."""


def find_model(model: PathLike) -> Model:
    """Locate a pipeline, fetching it if it is one of spaCy's own and is missing."""
    name = str(model)
    folder = _package_folder(name)
    if folder is None and Path(name, "config.cfg").is_file():
        folder = Path(name).resolve()
        name = str(folder)
    folder = folder or _download(name)
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.parent.name != "__pycache__" and not path.name.startswith("."):
            with path.open("rb") as file:
                digest.update(b"%d %b" % (path.stat().st_size, file.read(1 << 20)))
    return Model(name, digest.hexdigest()[:16])


def _package_folder(name: str) -> Path | None:
    found = importlib.util.find_spec(name) if name.isidentifier() else None
    folder = Path(found.origin).parent if found and found.origin else None
    return folder if folder and (folder / "meta.json").is_file() else None


def _download(name: str) -> Path:
    if not _PUBLISHED_NAME.fullmatch(name):
        raise LexspaceError(f"{name!r} is neither a spaCy pipeline, such as en_core_web_sm, nor a folder holding one.")
    import spacy.cli

    log.warning("Downloading spaCy's %s. This happens once.", name)
    failure = f"the spaCy model {name} is not installed, and fetching it failed. Run: python -m spacy download {name}"
    try:
        with redirect_stdout(sys.stderr):
            spacy.cli.download(name, False, False, None, "--quiet")
    except (Exception, SystemExit) as error:  # the downloader is a command, and exits when it fails
        raise LexspaceError(failure) from error
    importlib.invalidate_caches()
    if (folder := _package_folder(name)) is None:
        raise LexspaceError(failure)
    return folder


def load_model(name: str) -> "Language":
    """A pipeline without the components whose output CoNLL-U has no column for, and with one that ends sentences."""
    import spacy

    try:
        nlp = spacy.load(name, exclude=_UNUSED)
    except (OSError, ValueError, ImportError) as error:
        raise LexspaceError(f"spaCy cannot load the model {name}: {error}") from None
    assigned = {attribute for pipe in nlp.pipe_names for attribute in nlp.get_pipe_meta(pipe).assigns}
    if "token.is_sent_start" not in assigned:
        if "senter" in nlp.disabled:
            nlp.enable_pipe("senter")
        else:
            nlp.add_pipe("sentencizer", "punctuation_sentencizer")
    return nlp
