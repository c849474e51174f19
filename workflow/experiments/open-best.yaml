# The best recipe that we found for two CPU cores and the open corpora. Figures: docs/results.md.
# $AMR2TEXT_DATA names a folder with Bio AMR's training graphs, and the AMR dictionary's and guidelines' examples.
experiment: open-best
corpus: little-prince

corpora:
  guidelines:
    graphs: $AMR2TEXT_DATA/examples/*.txt
    licence: none stated; the examples of ISI's AMR dictionary and of the AMR guidelines
  bio:
    graphs: $AMR2TEXT_DATA/bio/train.txt
    licence: openly released by ISI, with none stated

models:
  best:
    family: seq2seq
    backbone: google/flan-t5-large
    input: compact
    lora: {rank: 16}
    link: relation
    distance: true
    mix: {guidelines: 0.25, bio: 0.04}
    augment: {swap: 0.5}
    train: {epochs: 2, dev_every: 2, batch_size: 8, learning_rate: 1e-3}
  parser:
    family: seq2seq
    backbone: facebook/bart-base
    task: parse
    mix: {guidelines: 1, bio: 0.1}
    augment: {swap: 0.5}
    train: {epochs: 8, dev_every: 4, batch_size: 16, learning_rate: 2e-4}

systems:
  best:
    model: best
    decode: &beam {beam: 30, tidy: true}
    rescore: {parser: parser, mix: [model, length, channel, consensus, fidelity]}
  length-tuned: {model: best, decode: *beam, rescore: {mix: [model, length]}}
  beam: {model: best, decode: *beam}
