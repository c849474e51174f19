"""Tiny random backbones, with tokenisers made from the starter corpus. Nothing is downloaded."""

import itertools
import json
import shutil

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from amr2text.corpus.examples import examples
from amr2text.corpus.sources import STARTER, Source
from amr2text.models.registry import family
from amr2text.settings.backbones import CausalSettings, Seq2SeqSettings
from amr2text.settings.graph import GraphSettings
from amr2text.training.examples import examples_of, pair_of

ARCHITECTURES = ["gpt2", "llama", "bart", "t5"]
TRAIN = {"epochs": 2, "batch_size": 8, "learning_rate": 1e-2, "precision": "float32"}
GRAPH = {
    "family": "graph",
    "width": 32,
    "feed_forward": 48,
    "embedding_width": 24,
    "encoder_layers": 2,
    "decoder_layers": 2,
    "dropout": 0,
    "train": TRAIN,
}
_BOS, _PAD, _EOS = range(3)


def starter_rows(split, count=None):
    return list(itertools.islice(examples(Source(split=split, files=[STARTER / f"{split}.txt"])), count))


def make_tokenizer(template=None):
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=700,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator(
        (f" {r['sentence']} {r['nodes']} ( / ))" for r in starter_rows("train")), trainer
    )
    if template:
        backend.post_processor = processors.TemplateProcessing(
            single=template, special_tokens=[("<s>", _BOS), ("</s>", _EOS)]
        )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", pad_token="<pad>", unk_token="<pad>", eos_token="</s>"
    )


def make_backbone(architecture, folder):
    """Save a backbone without dropout, and with generation defaults that must not leak."""
    tokenizer = make_tokenizer({"bart": "<s> $A </s>", "t5": "$A </s>"}.get(architecture))
    common = {"vocab_size": len(tokenizer), "bos_token_id": _BOS, "pad_token_id": _PAD, "eos_token_id": _EOS}
    torch.manual_seed(0)
    if architecture == "gpt2":
        no_dropout = {"resid_pdrop": 0.0, "embd_pdrop": 0.0, "attn_pdrop": 0.0}
        config = transformers.GPT2Config(
            n_embd=32, n_layer=2, n_head=2, n_positions=256, **no_dropout, **common
        )
        network = transformers.GPT2LMHeadModel(config)
    elif architecture == "llama":
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
        heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
        config = transformers.LlamaConfig(max_position_embeddings=256, **sizes, **heads, **common)
        network = transformers.LlamaForCausalLM(config)
    elif architecture == "bart":
        sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
        both = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
        config = transformers.BartConfig(
            d_model=32, max_position_embeddings=256, dropout=0.0, init_std=0.15, **both, **common
        )
        config.normalize_before = False  # as in bart-base, for CTranslate2
        network = transformers.BartForConditionalGeneration(config)
    else:
        sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
        config = transformers.T5Config(dropout_rate=0.0, decoder_start_token_id=_PAD, **sizes, **common)
        network = transformers.T5ForConditionalGeneration(config)
    network.generation_config.no_repeat_ngram_size = 1
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def with_dropout(backbone, parent):
    """Copy a backbone into another folder, and turn its dropout on."""
    folder = shutil.copytree(backbone, parent / backbone.name)
    config = json.loads((folder / "config.json").read_text())
    rates = {name: 0.1 for name in config if name.endswith(("dropout", "_pdrop", "dropout_rate"))}
    (folder / "config.json").write_text(json.dumps(config | rates))
    return folder


def settings_for(backbone, **changes):
    """Settings for a backbone's folder. The graph family has no backbone, and is asked for as "graph"."""
    if backbone == "graph":
        return GraphSettings(**GRAPH | changes)
    given = {"backbone": str(backbone), "embeddings": "all", "train": TRAIN} | changes
    if backbone.name in ("bart", "t5", "mt5"):
        return Seq2SeqSettings(family="seq2seq", **given)
    return CausalSettings(family="causal", **given)


def untrained(backbone, **changes):
    settings = settings_for(backbone, **changes)
    torch.manual_seed(0)
    pairs = (pair_of(settings, row, form) for row in starter_rows("train") for form in settings.forms)
    return family(settings.family).create(settings, pairs)


def encode_examples(model, rows):
    return [example for row in rows for example in examples_of(model.directions(), row)]
