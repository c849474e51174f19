# GPT-too's Table 4: BERTScore on LDC2017T10 test. For its human ratings, see docs/papers.md.
# make run CONFIG=workflow/experiments/gpt-too-table-4.yaml ARGS='--config ldc=PATH'
extends: common/gpt-too.yaml
experiment: gpt-too-table-4
splits: [test]

systems:
  medium: {model: medium, decode: &beam {beam: 15, length_reward: 0, trim_repeats: true, detokenize: false}}
  large: {model: large, decode: *beam}

evaluate:
  bertscore: {backbone: FacebookAI/roberta-large, layer: 17}
  published:
    - source: Mager et al. (2020), Table 4
      release: LDC2017T10
      split: test
      protocol: gpt-too
      figures:
        medium: {bertscore: 94.55}
        large: {bertscore: 94.63}
