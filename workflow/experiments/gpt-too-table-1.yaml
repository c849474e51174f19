# GPT-too's Table 1: input forms, on LDC2017T10 dev.
# make run CONFIG=workflow/experiments/gpt-too-table-1.yaml ARGS='--config ldc=PATH'
extends: common/gpt-too.yaml
experiment: gpt-too-table-1
splits: [dev]

systems:
  small-nodes: {model: small-nodes, decode: &greedy {beam: 1, length_reward: 0, trim_repeats: true, detokenize: false}}
  small-no-edges: {model: small-no-edges, decode: *greedy}
  small-dfs: {model: small-dfs, decode: *greedy}
  small-penman: {model: small, decode: *greedy}
  medium-dfs: {model: medium-dfs, decode: *greedy}
  medium-penman: {model: medium, decode: *greedy}

evaluate:
  published:
    - source: Mager et al. (2020), Table 1
      release: LDC2017T10
      split: dev
      protocol: gpt-too
      figures:
        small-nodes: {bleu: 9.45, chrf: 41.59}
        small-no-edges: {bleu: 11.35, chrf: 43.25}
        small-dfs: {bleu: 20.14, chrf: 53.12}
        small-penman: {bleu: 22.37, chrf: 53.92}
        medium-dfs: {bleu: 22.86, chrf: 55.04}
        medium-penman: {bleu: 27.99, chrf: 61.26}
