"""Where a model's files are, and what they say without the model being loaded."""

import re
from pathlib import Path

from lexspace.errors import import_extra

_E5_NAME = re.compile(r"(^|[/_-])e5-(small|base|large)(?!.*instruct)", re.IGNORECASE)
_E5_CARD = 'should start with "query: "'


def find_folder(model: str) -> Path | None:
    """The model's own folder, or its copy from the hub. None if it has not been downloaded."""
    if Path(model).expanduser().is_dir():
        return Path(model).expanduser()
    hub = import_extra("huggingface_hub", "encoders")
    for name in (model, f"sentence-transformers/{model}"):  # as that library completes a short name
        for file in ("modules.json", "config.json"):
            try:
                found = hub.try_to_load_from_cache(name, file)
            except ValueError:  # no name that the hub could have
                return None
            if isinstance(found, str):
                return Path(found).parent
    return None


def fingerprint(folder: Path) -> list[tuple[str, int, int]]:
    """Changes with any of the model's files."""
    files = sorted(path for path in (*folder.glob("*"), *folder.glob("*/*")) if path.is_file())
    own = [path for path in files if path.suffix in (".json", ".safetensors", ".txt", ".model", ".md")]
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in own]


def unconfigured_prompt(model: str, folder: Path) -> str:
    """The E5 family needs a prompt, but says so only in its model card."""
    card = folder / "README.md"
    says_so = card.is_file() and _E5_CARD in card.read_text("utf-8", errors="replace")
    return "query: " if says_so or _E5_NAME.search(model) else ""
