"""Finding, fetching and loading spaCy's pipelines. Finding one does not import spaCy."""

import hashlib
import importlib
import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike
from lexspace.progress import log

if TYPE_CHECKING:
    from spacy.language import Language

_PUBLISHED_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_[a-z]+")
_UNUSED = ["ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat"]
_PIP_DETOURS = ("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON")  # each would install somewhere else
_REVISION = b"2"  # raise it when a model is to give another parse than before, which is then not reused


class Model(NamedTuple):
    name: str
    """An installed package, or a folder's absolute path."""
    digest: str
    """Changes when the model is upgraded or retrained."""
    shortcuts: bool = True
    """If not, spaCy runs every component itself."""


def find_model(model: PathLike) -> Model:
    """Locate a pipeline, fetching it if it is one of spaCy's own and is missing."""
    name = str(model)
    folder = _package_folder(name)
    if folder is None and Path(name, "config.cfg").is_file():
        folder = Path(name).resolve()
        name = str(folder)
    folder = folder or _download(name)
    digest = hashlib.sha256(_REVISION)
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
    # Without pip, spaCy's downloader turns to uv, which installs into whichever environment it finds first.
    if importlib.util.find_spec("pip") is None:
        raise LexspaceError(
            f"the spaCy model {name} is not installed, and {sys.executable} has no pip to fetch it with. Install it "
            "into that Python's environment, or pass its folder as --model."
        )
    log.warning("Downloading spaCy's %s. This happens once.", name)
    command = [sys.executable, "-P", "-m", "spacy", "download", name]
    environment = {key: value for key, value in os.environ.items() if key not in _PIP_DETOURS}
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, check=False)
    importlib.invalidate_caches()
    if (folder := _package_folder(name)) is None:
        raise LexspaceError(
            f"the spaCy model {name} is not installed, and fetching it failed. Run: python -m spacy download {name}"
        )
    return folder


def load_model(name: str) -> "Language":
    """A pipeline with a component that ends sentences, and without those at its end that CoNLL-U has no column for."""
    import spacy

    try:
        nlp = spacy.load(name)
    except (OSError, ValueError, ImportError) as error:
        raise LexspaceError(f"spaCy cannot load the model {name}: {error}") from None
    # Only from the end: a later component may read what these set, as `merge_entities` does.
    while nlp.pipe_names and nlp.get_pipe_meta(nlp.pipe_names[-1]).factory in _UNUSED:
        nlp.remove_pipe(nlp.pipe_names[-1])
    assigned = {attribute for pipe in nlp.pipe_names for attribute in nlp.get_pipe_meta(pipe).assigns}
    if "token.is_sent_start" not in assigned:
        if "senter" in nlp.disabled:
            nlp.enable_pipe("senter")
        else:
            nlp.add_pipe("sentencizer", "punctuation_sentencizer")
    return nlp
