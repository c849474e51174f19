"""Models with random weights, for a machine with no network. Their tokeniser is made from the corpus."""

from pathlib import Path

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source
from amr2text.models.folder import save_model
from amr2text.models.registry import family
from amr2text.settings.backbones import CausalSettings, Seq2SeqSettings
from amr2text.training.examples import pair_of

_END = "<|endoftext|>"


def random_models(corpus: Path, folder: Path, *, tiny: bool) -> Path:
    """Write `causal` and `seq2seq`, of the sizes of GPT-2 medium and T5 base unless `tiny`."""
    rows = list(examples(Source(split="train", files=[corpus])))
    backend = ByteLevelBPETokenizer()
    texts = (f"{row['penman']} {row['sentence']}" for row in rows)
    backend.train_from_iterator(texts, special_tokens=[_END], show_progress=False)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend._tokenizer, eos_token=_END)
    ends = {"eos_token_id": 0, "bos_token_id": 0, "pad_token_id": 0}
    gpt2 = {"n_embd": 1024, "n_layer": 24, "n_head": 16}
    t5 = {"d_model": 768, "d_ff": 3072, "num_layers": 12, "num_heads": 12}
    if tiny:
        gpt2 = {"n_embd": 32, "n_layer": 1, "n_head": 2, "vocab_size": len(tokenizer)}
        t5 = {"d_model": 32, "d_ff": 32, "num_layers": 1, "num_heads": 2, "vocab_size": len(tokenizer)}
    torch.manual_seed(0)
    for name, kind, config in (
        ("causal", CausalSettings, transformers.GPT2Config(**gpt2, **ends)),
        ("seq2seq", Seq2SeqSettings, transformers.T5Config(decoder_start_token_id=0, **t5, **ends)),
    ):
        backbone = folder / f"{name}-backbone"
        family(name).loader.from_config(config).save_pretrained(backbone)
        tokenizer.save_pretrained(backbone)
        settings = kind(family=name, backbone=str(backbone), embeddings="frozen")
        save_model(family(name).create(settings, (pair_of(settings, row) for row in rows)), folder / name)
    return folder
