"""Whether a sample is in the model's language, judged by spaCy's lists of stop words."""

import re
import runpy
from collections import Counter
from functools import cache
from pathlib import Path

from lexspace.errors import LexspaceError

_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\s\d.,;:!?()\"“”«»„\u3000-\u30ff\u4e00-\u9fff]+")
_MODELS = {"en": "en_core_web_sm", "zh": "zh_core_web_sm"} | {
    code: f"{code}_core_news_sm"
    for code in re.findall(r"\w+", "ca da de el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk")
}
_FEWEST_CLUES = 5  # different stop words
_LEAST_SHARE = 0.1  # of the sample's words
_LEAD = 3


def check_language(sample: str, language: str, model: str) -> None:
    """Refuse a sample only on clear evidence: many stop words of another language, and few of the model's own."""
    stop_words = _stop_words()
    if language not in stop_words:
        return
    counts = Counter(_WORD.findall(sample.lower()))
    found = {code: words & counts.keys() for code, words in stop_words.items()}

    def tokens(words: set[str]) -> int:
        return sum(counts[word] for word in words)

    best = max(found, key=lambda code: (tokens(found[code]), code in _MODELS))
    # Single letters are stop words in many languages, and are also initials, units and variables.
    clues = {word for word in found[best] - found[language] if len(word) > 1 or not word.isascii()}
    against = tokens(found[language] - found[best])
    if len(clues) >= _FEWEST_CLUES and tokens(clues) >= max(_LEAST_SHARE * counts.total(), _LEAD * against):
        fix = _MODELS.get(best, "with a spaCy pipeline for that language")
        raise LexspaceError(
            f"the text seems to be in the language {best!r}, but {model} parses {language!r}. Pass --model {fix}."
        )


@cache
def _stop_words() -> dict[str, set[str]]:
    import spacy

    # Importing each language's package would compile its tokenizer rules, which takes seconds.
    lists = sorted(Path(spacy.__file__).parent.glob("lang/*/stop_words.py"))
    return {path.parent.name: set(runpy.run_path(str(path))["STOP_WORDS"]) for path in lists}
