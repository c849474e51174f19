# The models that `make bench` times: trained just enough for outputs of a realistic length.
experiment: bench
corpus: little-prince
splits: [dev]

corpora:
  guidelines: {graphs: $AMR2TEXT_DATA/examples/*.txt}
  bio: {graphs: $AMR2TEXT_DATA/bio/train.txt}

models:
  causal:
    family: causal
    backbone: openai-community/gpt2
    loss: conditional
    embeddings: new
    train: {epochs: 1, batch_size: 5, learning_rate: 2e-4, warmup: 0.05, clip: 1}
  seq2seq: # the ablation's `mix`
    family: seq2seq
    backbone: google/flan-t5-small
    input: compact
    mix: {guidelines: 0.5, bio: 0.1}
    train: {epochs: 3, dev_every: 3, batch_size: 8, learning_rate: 1e-3}
  bart:
    family: seq2seq
    backbone: facebook/bart-base
    input: compact
    train: {epochs: 1, batch_size: 16, learning_rate: 1.5e-4}
  llama:
    family: causal
    backbone: HuggingFaceTB/SmolLM2-135M
    input: compact
    loss: conditional
    embeddings: new
    lora: {rank: 16}
    train: {epochs: 2, dev_every: 2, batch_size: 16, learning_rate: 1e-3, warmup: 0.05, clip: 1}
  parser:
    family: seq2seq
    backbone: facebook/bart-base
    task: parse
    train: {epochs: 2, dev_every: 2, learning_rate: 1.5e-4}

systems:
  causal: {model: causal, decode: {beam: 1}}
  seq2seq: {model: seq2seq, decode: {beam: 2}, rescore: {parser: parser}}
  bart: {model: bart}
  llama: {model: llama}
