"""Reads a Hugging Face model: safetensors only, and no remote code."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging

from amr2text.errors import UserError


@contextmanager
def _quietly() -> Iterator[None]:
    """Loading prints a progress bar, and warnings about weights that we check ourselves."""
    verbosity, hook = logging.get_verbosity(), logging.set_tqdm_hook(_without_bar)
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


def _without_bar(make: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return make(*arguments, **options | {"disable": True})


@_quietly()
def read_pretrained(
    loader: Any,
    name: str,
    *,
    revision: str = "main",
    attentions: Mapping[str, str] | None = None,
    whole: bool = True,
) -> tuple[Any, Any]:
    """Give network and tokeniser, in float32. Unless `whole`, the weights may lack parts of the network."""
    where = {"revision": revision, "trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(name, **where)
        for setting in ("activation_function", "dense_act_fn"):
            if getattr(config, setting, None) == "gelu_new":
                setattr(config, setting, "gelu_pytorch_tanh")  # the same formula, in one kernel
        network, loading = loader.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            use_safetensors=True,
            attn_implementation=(attentions or {}).get(config.model_type),
            output_loading_info=True,
            **where,
        )
        tokenizer = AutoTokenizer.from_pretrained(name, **where)
        tokenizer.init_kwargs.pop("local_files_only", None)  # or it is saved with the model
        # transformers would go on with random weights, or with an empty vocabulary.
        if whole and loading["missing_keys"]:
            raise ValueError(f"The weights lack {min(loading['missing_keys'])}.")
        if tokenizer.decode(tokenizer.encode("a"), skip_special_tokens=True).strip() != "a":
            raise ValueError("The tokeniser has no vocabulary.")
        return network, tokenizer
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise UserError(
            f"{name}: cannot be loaded. It needs a config, a tokeniser and safetensors weights. {error}"
        ) from error
