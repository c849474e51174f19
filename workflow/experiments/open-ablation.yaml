# One idea at a time on flan-t5-small, scored on The Little Prince's dev split. Figures: docs/results.md.
extends: open-best.yaml
experiment: open-ablation
splits: [dev]

corpora:
  questions: {text: $AMR2TEXT_DATA/massive/train.txt, parser: parser, generator: compact}

models:
  best: null
  compact: &small
    family: seq2seq
    backbone: google/flan-t5-small
    input: compact
    train: &train {epochs: 3, dev_every: 3, batch_size: 8, learning_rate: 1e-3}
  penman: {<<: *small, input: penman}
  pointers: {<<: *small, input: pointers}
  heads: {<<: *small, link: relation, distance: true}
  both: {<<: *small, task: both}
  shuffle: {<<: *small, augment: {shuffle: 0.3}}
  mix: {<<: *small, mix: {guidelines: 0.5, bio: 0.1}}
  swap: {<<: *small, augment: {swap: 0.5}}
  silver-stage: {<<: *small, mix: {train: 0, questions: 1}, train: {<<: *train, epochs: 2}}
  silver: {<<: *small, start: silver-stage}

systems:
  best: null
  length-tuned: null
  beam: null
  compact: {model: compact}
  penman: {model: penman}
  pointers: {model: pointers}
  heads: {model: heads}
  both: {model: both}
  shuffle: {model: shuffle}
  mix: {model: mix}
  swap: {model: swap}
  silver: {model: silver}
  compact-on-shuffled: {model: compact, shuffle: true}
  shuffle-on-shuffled: {model: shuffle, shuffle: true}
