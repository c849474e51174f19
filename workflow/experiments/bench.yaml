# The models that `make bench` times: trained just enough for outputs of a realistic length.
experiment: bench
corpus: little-prince
splits: [dev]

models:
  causal:
    family: causal
    backbone: openai-community/gpt2
    loss: conditional
    embeddings: new
    train: {epochs: 1, batch_size: 5, learning_rate: 2e-4, warmup: 0.05, clip: 1}
  seq2seq:
    family: seq2seq
    backbone: google/flan-t5-small
    train: {epochs: 2, dev_every: 2, learning_rate: 1e-3}
  parser:
    family: seq2seq
    backbone: facebook/bart-base
    task: parse
    train: {epochs: 2, dev_every: 2, learning_rate: 1.5e-4}

systems:
  causal: {model: causal, decode: {beam: 1}}
  seq2seq: {model: seq2seq, decode: {beam: 2}, rescore: {parser: parser}}
