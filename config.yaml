# The demo. To use your own corpus, write mine.yaml with these three lines. Then run `amr2text run mine.yaml`
# or, in a clone, `make run CONFIG=mine.yaml`. Every setting is in docs/settings.md.
#
#   extends: config.yaml
#   experiment: mine
#   corpus: {train: train.txt, dev: dev.txt, test: test.txt}

experiment: demo
corpus: starter

# What is trained. These sizes suit two CPU cores.
models:
  gpt2:
    family: causal
    backbone: distilbert/distilgpt2 # or openai-community/gpt2, gpt2-medium, gpt2-large, gpt2-xl
    input: penman
    loss: conditional
    embeddings: new
    train: {epochs: 5, batch_size: 8, learning_rate: 3e-4, warmup: 0.05, clip: 1}
  graph:
    family: graph # its defaults are the paper's sizes, which want a GPU and a large corpus
    link: relation
    distance: true
    width: 128
    feed_forward: 256
    encoder_layers: 2
    decoder_layers: 2
    embedding_width: 128
    vectors: {backbone: distilbert/distilgpt2}
    train: {epochs: 30, dev_every: 5, batch_size: 16, learning_rate: 2e-3, warmup: 0.1, schedule: linear}
  seq2seq:
    family: seq2seq
    backbone: google/flan-t5-small
    input: compact
    augment: {swap: 0.5}
    train: {epochs: 6, dev_every: 2, batch_size: 8, learning_rate: 1e-3}
  parser:
    family: seq2seq
    backbone: google/flan-t5-small
    task: parse
    train: {epochs: 6, batch_size: 8, learning_rate: 1e-3}

# What is scored. Systems that share a model train it once. All are built, unless `run` lists some.
systems:
  gpt-too: {model: gpt2, decode: {beam: 10}}
  gpt-too-rescored: {model: gpt2, decode: {beam: 10}, rescore: {parser: parser}}
  graph: {model: graph, decode: {beam: 5}}
  seq2seq:
    model: seq2seq
    decode: {beam: 10}
    rescore: {parser: parser, mix: [model, length, channel, consensus, fidelity]} # the weights are tuned on dev

# BLEU, chrF++ and fidelity are always scored. A parser adds Smatch. With a second one at hand, prefer that here.
evaluate:
  parser: parser
