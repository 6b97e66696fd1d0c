"""What kind of model it is, and so how a name's tokens become one vector."""

from dataclasses import dataclass

from lexspace.errors import LexspaceError

OUTPUT = -1
"""In place of a layer: a sentence model's own vector, after any projection and normalisation."""

POOLINGS = {
    "last": "the name's last token",
    "mean": "the mean of the name's tokens",
    "sentence": "the model's own pooling of the whole text",
}
_USUAL_POOLING = {"causal": "last", "masked": "mean", "sentence": "sentence"}


@dataclass(frozen=True)
class ModelFacts:
    kind: str
    """causal, masked or sentence."""
    widths: list[int]
    """Of the embeddings, and then of each layer."""
    output_width: int
    prompt: str
    most_tokens: int

    def width(self, layer: int) -> int:
        return self.output_width if layer == OUTPUT else self.widths[layer]

    def choose_pooling(self, asked: str | None, name: str) -> str:
        pooling = (asked or _USUAL_POOLING[self.kind]).lower()
        if pooling not in POOLINGS:
            raise LexspaceError(f"pooling is last, mean or sentence, not {asked!r}.")
        if pooling == "sentence" and self.kind != "sentence":
            raise LexspaceError(f"{name} is a {self.kind} model, with no pooling of its own. Use last or mean.")
        if pooling != "sentence" and not self.widths:
            raise LexspaceError(f"{name} has no layers to pool. Leave the pooling out.")
        return pooling
