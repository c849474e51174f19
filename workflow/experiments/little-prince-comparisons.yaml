# GPT-too's comparisons of input form, loss and decoding (its Tables 1 and 2), with GPT-2 small on The Little Prince.
# Figures: docs/results.md.
experiment: little-prince-comparisons
corpus: little-prince
splits: [dev]

models:
  penman: &gpt2
    family: causal
    backbone: openai-community/gpt2
    input: penman
    loss: joint
    embeddings: new
    train: {epochs: 3, dev_every: 3, batch_size: 5, learning_rate: 2e-4, warmup: 0.05, clip: 1}
  nodes: {<<: *gpt2, input: nodes}
  no-edges: {<<: *gpt2, input: no-edges}
  dfs: {<<: *gpt2, input: dfs}
  conditional: {<<: *gpt2, loss: conditional}

systems:
  penman: {model: penman, decode: &greedy {beam: 1}}
  nodes: {model: nodes, decode: *greedy}
  no-edges: {model: no-edges, decode: *greedy}
  dfs: {model: dfs, decode: *greedy}
  conditional: {model: conditional, decode: *greedy}
  beam-5: {model: penman, decode: {beam: 5, length_reward: 0}}
  beam-10: {model: penman, decode: {beam: 10, length_reward: 0}}
  sampling: {model: penman, decode: {top_p: 0.9}}
