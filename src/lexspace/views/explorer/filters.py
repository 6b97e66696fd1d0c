"""What the explorer offers to filter and count by: the corpus's metadata."""

from dataclasses import dataclass, field

from lexspace.lexicon.frequencies import TOKEN_KEYS
from lexspace.space.base import Space

_MOST_VALUES = 60  # a key with more, such as a title, is no way to divide a corpus
_MOST_OFFERED = 500


@dataclass(frozen=True)
class Filters:
    conditions: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    usual_key: str = "word"

    @classmethod
    def of(cls, space: Space) -> "Filters":
        if not space.has_sentences:
            return cls()
        text = space.counted("a subcorpus").kept_text("a subcorpus")
        values = {key: column.drop_nulls().unique().sort() for key, column in text.documents.metadata.items()}
        telling = sorted((key for key in values if len(values[key]) > 1), key=lambda key: key == "file")
        keys = [key.lower() for key in telling]
        from_dates = ["year"] if "date" in keys and "year" not in keys else []
        few = [key for key in telling if len(values[key]) <= _MOST_VALUES]
        conditions = [f"{key}={value}" for key in few for value in values[key]]
        attributes = TOKEN_KEYS if text.files.has_trees else ["word"]
        usual = [key for key in [*telling, *from_dates] if key.lower() == "year"] + [
            key for key in few if key != "file"
        ]
        return cls(
            conditions[:_MOST_OFFERED],
            list(dict.fromkeys([*attributes, *telling, *from_dates])),
            next(iter(usual), "word"),
        )
