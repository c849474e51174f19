# The six rows of the graph transformer paper's Table 2, on The Little Prince and sized for two CPU cores.
# Figures: docs/results.md.
experiment: graph-ablation
corpus: little-prince
splits: [dev]

models:
  generation: &small
    family: graph
    link: none
    distance: false
    seeds: [1, 2, 3]
    width: 128
    feed_forward: 256
    encoder_layers: 2
    decoder_layers: 2
    embedding_width: 128
    vectors: {backbone: distilbert/distilgpt2}
    train: {epochs: 24, dev_every: 4, batch_size: 32, learning_rate: 2e-3, warmup: 0.1, schedule: linear}
  relation: {<<: *small, link: relation}
  pointer: {<<: *small, link: pointer}
  distance: {<<: *small, distance: true}
  relation+distance: {<<: *small, link: relation, distance: true}
  pointer+distance: {<<: *small, link: pointer, distance: true}

systems:
  generation: {model: generation, decode: &beam {beam: 5, length_reward: 0}}
  relation: {model: relation, decode: *beam}
  pointer: {model: pointer, decode: *beam}
  distance: {model: distance, decode: *beam}
  relation+distance: {model: relation+distance, decode: *beam}
  pointer+distance: {model: pointer+distance, decode: *beam}
