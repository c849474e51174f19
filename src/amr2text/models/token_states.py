"""The token states of a pretrained encoder, for BERTScore."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional as F
from transformers import AutoModel

from amr2text.errors import UserError
from amr2text.iteration import batched
from amr2text.metrics.bertscore import States
from amr2text.models.pretrained import read_pretrained
from amr2text.settings.evaluation import BertScoreSettings

_BATCH = 32
_LONGEST = 512


class TokenStates:
    def __init__(self, settings: BertScoreSettings) -> None:
        name, self._layer = settings.backbone, settings.chosen_layer
        network, self._tokenizer = read_pretrained(_Loader(self._layer), name, revision=settings.revision)
        self._network = network.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        self._window = min(self._tokenizer.model_max_length, _LONGEST)
        self._boundaries = [self._tokenizer.cls_token_id, self._tokenizer.sep_token_id]
        self.signature = f"model:{name}|revision:{settings.revision[:8]}|layer:{self._layer}"
        self.cut: set[str] = set()
        """The sentences whose ends lay past the encoder's window."""

    @torch.inference_mode()
    def states(self, sentences: Sequence[str]) -> list[States]:
        # With a space before it, the first word gets the same byte-level tokens as any other.
        texts = [f" {sentence.strip()}".rstrip() for sentence in sentences]
        lengths = [len(ids) for ids in self._tokenizer(texts)["input_ids"]]
        self.cut |= {text for text, length in zip(texts, lengths, strict=True) if length > self._window}
        found = {}
        for indices in batched(sorted(range(len(texts)), key=lengths.__getitem__), _BATCH):
            options = {"padding": True, "truncation": True, "max_length": self._window}
            inputs = self._tokenizer([texts[n] for n in indices], return_tensors="pt", **options)
            ids, real = inputs["input_ids"].numpy(), inputs["attention_mask"].bool().numpy()
            hidden = self._network(**inputs.to(self._network.device)).last_hidden_state
            vectors = F.normalize(hidden, dim=-1).cpu().numpy()  # [batch, tokens, width]
            for row, index in enumerate(indices):
                found[index] = States(
                    vectors[row, real[row]], ~np.isin(ids[row, real[row]], self._boundaries)
                )
        return [found[index] for index in range(len(texts))]


class _Loader:
    """Loads an encoder's first layers. Its pooler plays no part, so the weights may lack that."""

    def __init__(self, layers: int) -> None:
        self._layers = layers

    def from_pretrained(self, name: str, *, config: Any, **options: Any) -> tuple[Any, Any]:
        if config.is_encoder_decoder or not config.model_type.endswith(("bert", "berta", "electra")):
            raise UserError(f"BERTScore: {name} is a {config.model_type} model. Name a BERT or a RoBERTa.")
        if self._layers > config.num_hidden_layers:
            raise UserError(f"BERTScore: {name} has {config.num_hidden_layers} layers. Lower `layer`.")
        config.num_hidden_layers = self._layers
        network, loading = AutoModel.from_pretrained(name, config=config, **options)
        return network, {"missing_keys": [key for key in loading["missing_keys"] if "pooler" not in key]}
