"""One of amrlib's parse_xfm models as a parser, through amrlib's own loader."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from amr2text.amr.files import read_lines
from amr2text.amr.restore import Parse, restore_penman
from amr2text.errors import UserError

_MODULES = (".parse_xfm.inference", ".parse_t5.inference")  # amrlib reads the second as the first
_TASKS = ("parse_amr", "translation_amr_to_text")  # the second is what its oldest T5 parser has
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
_CODE_KEYS = ("auto_map", "attn_implementation", "experts_implementation", "quantization_config")


class AmrlibModel:
    """Loads a folder as data only: no code that it names is imported, and no pickle is trusted."""

    def __init__(self, folder: Path) -> None:
        _check_meta(folder)
        tokenizer = _tokenizer_name(folder, _checked_config(folder))
        try:
            import amrlib
            from transformers import AutoTokenizer

            # amrlib leaves trust_remote_code unset, which would offer to run a tokeniser's own code.
            AutoTokenizer.from_pretrained(tokenizer, trust_remote_code=False)
            # transformers reads pytorch_model.bin with weights_only=True.
            self._model = amrlib.load_stog_model(str(folder), tok_name_or_path=tokenizer, ret_raw_gen=False)
        except ModuleNotFoundError as error:
            raise UserError(
                f"{folder}: {error}. Install the extra: pip install 'amr2text[amrlib]'."
            ) from error
        except Exception as error:  # A damaged folder raises whatever torch or transformers meets first.
            cause = str(error).strip().partition("\n")[0].partition(". ")[0]
            raise UserError(
                f"{folder}: amrlib cannot load this parser: {type(error).__name__}: {cause}. It needs plain "
                f'weights, and the tokeniser "{tokenizer}": offline, save that into the folder.'
            ) from error
        # Graphs repeat n-grams. amrlib lifts BART's ban in the model's config, which transformers 5 ignores.
        self._model.model.generation_config.no_repeat_ngram_size = 0

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """Give one parse a sentence. One that amrlib read only in part counts as repaired."""
        graphs = self._model.parse_sents(list(sentences), add_metadata=False)
        return [self._restore(sentence, graph) for sentence, graph in zip(sentences, graphs, strict=True)]

    def _restore(self, sentence: str, graph: str | None) -> Parse:
        if graph is None:
            return Parse(status="failed", tree=None, reason="amrlib could not read any of its beams")
        parse = restore_penman(graph)
        length, window = len(self._model.tokenizer(sentence)["input_ids"]), self._model.max_sent_len
        if parse.tree is None or length <= window:
            return parse
        cut = f"amrlib read only {window} of the sentence's {length} tokens"
        return replace(parse, status="repaired", reason=f"{parse.reason}; {cut}" if parse.reason else cut)


def _check_meta(folder: Path) -> None:
    """amrlib imports and calls whatever this file names, so accept only its own parser."""
    path = folder / "amrlib_meta.json"
    meta = _read_json(path)
    module, name = meta.get("inference_module"), meta.get("inference_class")
    if module not in _MODULES or name != "Inference":
        raise UserError(
            f"{path}: it names {module}.{name}, but only amrlib's parse_xfm models are loaded. "
            "Run any other parser as a command."
        )


def _checked_config(folder: Path) -> dict[str, Any]:
    """Refuse what would make transformers load code, a kernel or another model."""
    path = folder / "config.json"
    config = _read_json(path)
    for key in _CODE_KEYS:
        if _mentions(config, key):
            raise UserError(f'{path}: "{key}" can load code, and a parse_xfm model needs none. Remove it.')
    if (adapter := folder / "adapter_config.json").exists():
        raise UserError(f"{adapter}: an adapter loads another model. Merge it into the weights.")
    return config


def _mentions(config: dict[str, Any], key: str) -> bool:
    """Look for a key, with or without a prefix, in a config and in those nested in it."""
    return any(
        (name.endswith(key) and bool(value)) or (isinstance(value, dict) and _mentions(value, key))
        for name, value in config.items()
    )


def _tokenizer_name(folder: Path, config: dict[str, Any]) -> str:
    """amrlib's folders only name their tokeniser. One saved beside the weights comes first."""
    try:
        task = next(filter(None, map(config["task_specific_params"].get, _TASKS)))
        named = str(task.get("tok_name_or_path", task["model_name_or_path"]))
    except (KeyError, AttributeError, StopIteration) as error:
        raise UserError(
            f"{folder / 'config.json'}: task_specific_params.parse_amr is missing or incomplete. "
            "Name the folder of a parse_xfm model."
        ) from error
    return str(folder) if any((folder / name).is_file() for name in _TOKENIZER_FILES) else named


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads("\n".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise UserError(f"{path}:{error.lineno}: {error.msg}. Unpack the model again.") from error
    if not isinstance(content, dict):
        raise UserError(f"{path}:1: this is not a JSON object. Unpack the model again.")
    return content
