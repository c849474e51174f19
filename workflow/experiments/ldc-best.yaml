# The recipe of open-best.yaml at full size, for a GPU. NOT YET RUN: its sizes are guesses, and it has no figures.
# make run CONFIG=workflow/experiments/ldc-best.yaml ARGS='--config ldc=PATH'
# To train on silver data first, see docs/training-data.md.
experiment: ldc-best
corpus: {ldc: $ldc}

models:
  best:
    family: seq2seq
    backbone: google/flan-t5-large
    input: compact
    link: relation
    distance: true
    augment: {swap: 0.3}
    train: {epochs: 8, batch_size: 8, accumulation: 4, learning_rate: 2e-4}
  parser:
    family: seq2seq
    backbone: google/flan-t5-large
    task: parse
    augment: {swap: 0.3}
    train: {epochs: 12, dev_every: 2, batch_size: 8, accumulation: 4, learning_rate: 2e-4}

systems:
  best:
    model: best
    decode: &beam {beam: 30}
    rescore: &mix {parser: parser, mix: [model, length, channel, consensus, fidelity]}
  length-tuned: {model: best, decode: *beam, rescore: {mix: [model, length]}}
  best-on-shuffled: {model: best, decode: *beam, rescore: *mix, shuffle: true}

evaluate:
  also: [lowercased, cased, spring, gpt-too]
