# GPT-too with GPT-2 small on The Little Prince, sized for two CPU cores. Figures: docs/results.md.
experiment: little-prince
corpus: little-prince

models:
  gpt2:
    family: causal
    backbone: openai-community/gpt2
    input: penman
    loss: joint
    embeddings: new # the pretrained rows stay frozen
    train: {epochs: 4, batch_size: 5, learning_rate: 2e-4, warmup: 0.05, clip: 1}
  parser:
    family: seq2seq
    backbone: facebook/bart-base
    task: parse
    train: {epochs: 7, batch_size: 8, learning_rate: 1.5e-4}

systems:
  greedy: {model: gpt2, decode: {beam: 1}}
  beam: {model: gpt2, decode: {beam: 15, length_reward: 0}}
  rescored: {model: gpt2, decode: {beam: 15, length_reward: 0}, rescore: {parser: parser}}
