"""The model itself, in PyTorch: loading it, and running prompts through it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.errors import LexspaceError, first_line, import_extra
from lexspace.formats.language_models.facts import OUTPUT, ModelFacts
from lexspace.formats.language_models.files import find_folder, unconfigured_prompt
from lexspace.formats.language_models.templates import Prompt
from lexspace.formats.language_models.tokens import Tokens, tokenise

_TOKENS_IN_A_BATCH = 1024  # enough to keep the cores busy; every layer's states are held for each


class Network:
    def __init__(self, model: str) -> None:
        library = import_extra("sentence_transformers", "encoders")
        self._model = model
        try:
            with _without_pickles(), _quietly():
                # It wraps any model of transformers, and takes a GPU if there is one.
                self._encoder = library.SentenceTransformer(model).eval()
        except (OSError, ValueError, KeyError, ImportError) as error:
            raise LexspaceError(f"cannot load hf:{model}: {first_line(error)}") from None
        self.tokenizer = self._encoder.tokenizer
        self._transformer = getattr(self._encoder[0], "auto_model", None)
        self.folder = find_folder(model) or Path(model)

    def facts(self) -> ModelFacts:
        is_sentence_model = (self.folder / "modules.json").exists()
        try:
            states = self._states(np.array([[1, 2], [1, 3]])) if self._transformer else []
        except (ValueError, TypeError, AttributeError) as error:
            raise LexspaceError(f"hf:{self._model} is not a model of text: {first_line(error)}") from None
        if is_sentence_model:
            kind = "sentence"
        else:  # in a causal model, a token knows nothing of those after it
            kind = "causal" if states[-1][0, 0].allclose(states[-1][1, 0], atol=1e-5) else "masked"
        return ModelFacts(
            kind=kind,
            widths=[layer.shape[-1] for layer in states],
            output_width=self._output(["word"]).shape[1] if is_sentence_model else 0,
            prompt=self._own_prompt(),
            most_tokens=int(min(self._encoder.max_seq_length or np.inf, 1 << 30)),
        )

    def tokenise(self, prompts: Sequence[Prompt], most_tokens: int) -> Tokens:
        if self._transformer is None:  # a table of token vectors, which reads any text
            return Tokens.unknown(len(prompts))
        if not self.tokenizer.is_fast:
            raise LexspaceError(f"hf:{self._model} has no tokenizer.json, which is needed to find a name's tokens.")
        return tokenise(self.tokenizer, prompts, most_tokens)

    def run(
        self, prompts: Sequence[Prompt], tokens: Tokens, layers: Sequence[int], pooling: str
    ) -> Iterator[tuple[Ints, list[Floats]]]:
        """Batch by batch: some of the prompts, and their vectors in each layer. Equal lengths need no padding."""
        for length in np.unique(tokens.lengths[tokens.is_readable]):
            alike = np.flatnonzero(tokens.is_readable & (tokens.lengths == length))
            for rows in np.array_split(alike, min(len(alike), 1 + len(alike) * length // _TOKENS_IN_A_BATCH)):
                if list(layers) == [OUTPUT]:
                    yield rows, [self._output([prompts[row].text for row in rows])]
                    continue
                states = self._states(np.array([tokens.ids[row] for row in rows]))
                in_name = np.array([tokens.in_name[row] for row in rows])
                yield rows, [self._pooled(states[layer], in_name, pooling) for layer in layers]

    def _states(self, ids: Ints) -> Any:
        """For the embeddings and then each layer: prompts × tokens × dimensions."""
        import torch

        network: Any = self._transformer
        if network.config.is_encoder_decoder:
            network = network.get_encoder()
        batch = torch.as_tensor(ids, device=self._encoder.device)
        with torch.inference_mode(), _quietly():
            return network(
                input_ids=batch, attention_mask=torch.ones_like(batch), output_hidden_states=True
            ).hidden_states

    def _pooled(self, states: Any, in_name: Bools, pooling: str) -> Floats:
        import torch

        states = states.float()
        mask = torch.as_tensor(in_name, device=states.device)
        with torch.inference_mode():
            if pooling == "sentence":
                features = {"token_embeddings": states, "attention_mask": torch.ones_like(mask, dtype=torch.long)}
                pooled = self._encoder[1](features)["sentence_embedding"]
            elif pooling == "mean":
                pooled = (states * mask[:, :, None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
            else:
                pooled = states[torch.arange(len(states)), mask.cumsum(dim=1).argmax(dim=1)]
        return pooled.cpu().numpy()

    def _output(self, texts: list[str]) -> Floats:
        """A sentence model's own vectors. Its prompt is in the texts already."""
        return self._encoder.encode(texts, prompt="", batch_size=len(texts), show_progress_bar=False)

    def _own_prompt(self) -> str:
        """A prompt for queries alone is an option for search. One for documents too shows that all texts need one."""
        prompts = self._encoder.prompts
        if self._encoder.default_prompt_name:
            return prompts[self._encoder.default_prompt_name]
        if prompts.get("query") and (prompts.get("document") or prompts.get("passage")):
            return prompts["query"]
        return unconfigured_prompt(self._model, self.folder)


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the bar for loading weights, and the report that a model's head goes unused."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


@contextmanager
def _without_pickles() -> Iterator[None]:
    """Each module of a model falls back on `pytorch_model.bin` by itself, and no option stops them all."""
    from unittest.mock import patch

    class PickleRefused(BaseException):
        """Not an `Exception`, which the loaders would catch and try another way."""

    try:
        with patch("torch.load", side_effect=PickleRefused):
            yield
    except PickleRefused:
        raise LexspaceError(
            "its weights are a pickle (pytorch_model.bin), which can run code when it is opened. If you trust the "
            "model, save it again with SentenceTransformer(name).save(folder), which writes safetensors."
        ) from None
