"""`ModelSpace`: the vectors that a language model gives to names, in one layer, template and pooling."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lexspace.arrays import Floats
from lexspace.errors import LexspaceError, examples
from lexspace.formats.language_models.facts import OUTPUT, POOLINGS
from lexspace.formats.language_models.model import LanguageModel
from lexspace.formats.language_models.templates import Prompt, Template
from lexspace.formats.language_models.tokens import whole_words
from lexspace.space.answers import Info
from lexspace.space.encoded import EncodedSpace, as_texts
from lexspace.space.layered import Layer, layer_number


class ModelSpace(EncodedSpace):
    def __init__(
        self, model: LanguageModel, layer: int | None = None, template: str | None = None, pooling: str | None = None
    ) -> None:
        self._model, self.name = model, model.name
        self.layer_count = len(model.facts.widths)
        self.layer = None if layer is None else layer_number(layer, self)
        self.template = Template(template or "{}")
        self.template_fields = self.template.fields
        self.pooling = model.facts.choose_pooling(pooling, self.name)

    def read_at(self, layer: int | None, template: str | None, pooling: str | None) -> "ModelSpace":
        layer = self.layer if layer is None else layer
        return ModelSpace(self._model, layer, template or self.template.text, pooling or self.pooling)

    def activations(
        self, names: Sequence[str], cells: Mapping[str, Sequence[str]], layers: Sequence[int] = ()
    ) -> list[Layer]:
        prompts = [
            self.template.fill(text, {column: own[row] for column, own in cells.items()}, self._model.facts.prompt)
            for row, text in enumerate(as_texts(names))
        ]
        return self._model.activations(prompts, layers or [self._own_layer], self.pooling)

    def unseen_fields(self, names: Sequence[str]) -> list[str]:
        fields = self.template.fields
        if self._model.facts.kind != "causal" or not names:
            return []
        last = max(at for at, field in enumerate(fields) if field in names)
        return [field for field in fields[last + 1 :] if field not in fields[:last]]

    def describe_layers(self, layers: Sequence[int]) -> list[str]:
        layers = layers or [self._own_layer]
        if len(layers) > 1:
            place = "in each layer"
        else:
            place = "as its output" if layers[0] == OUTPUT else f"in layer {layers[0]} of {self.layer_count - 1}"
        kind, text = self._model.facts.kind, self._prefixed_template
        notes = [f"{self.name}, a {kind} model, reads {text!r}. A vector is {POOLINGS[self.pooling]}, {place}."]
        if kind == "causal" and text == "{}":
            notes.append(
                'Such a model may treat a text\'s first token unlike any other. Try a template, as "Where is {}".'
            )
        return notes

    @property
    def _prefixed_template(self) -> str:
        prompt, text = self._model.facts.prompt, self.template.text
        return text if text.startswith(prompt) else prompt + text

    @property
    def _own_layer(self) -> int:
        if self.layer is not None:
            return self.layer
        return OUTPUT if self.pooling == "sentence" else self.layer_count - 1

    @property
    def _dimensions(self) -> int:
        return self._model.facts.width(self._own_layer)

    def _info(self) -> Info:
        details = {
            "model": self._model.facts.kind,
            "layers": max(self.layer_count - 1, 0),
            "layer": "output" if self._own_layer == OUTPUT else self._own_layer,
            "pooling": self.pooling,
            "template": self._prefixed_template,
        }
        return replace(super()._info(), details=details)

    @property
    def _has_rogue_dimensions(self) -> bool:
        return self._own_layer != OUTPUT

    def _find_words(self) -> list[str]:
        return whole_words(self._model.network.tokenizer)

    def _can_read(self, texts: list[str]) -> list[bool]:
        return self._model.can_read(self._prompts(texts))

    def _encode(self, texts: list[str]) -> Floats:
        return self._model.activations(self._prompts(texts), [self._own_layer], self.pooling)[0]()

    def _prompts(self, texts: list[str]) -> list[Prompt]:
        if columns := self.template.columns:
            raise LexspaceError(f"the template names {examples(columns)}, but only probe and fill have columns.")
        return [self.template.fill(text, {}, self._model.facts.prompt) for text in texts]
