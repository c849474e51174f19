"""A tiny random RoBERTa, for BERTScore."""

import torch
import transformers
from tiny import make_tokenizer


def make_encoder(folder):
    tokenizer = make_tokenizer("<s> $A </s>")
    tokenizer.cls_token, tokenizer.sep_token, tokenizer.model_max_length = "<s>", "</s>", 32
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=34, **sizes)
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
