# GPT-too's Table 3: GPT-2 medium and large, with and without rescoring, on LDC2017T10 test.
# make run CONFIG=workflow/experiments/gpt-too-table-3.yaml ARGS='--config ldc=PATH parser=PATH'
extends: common/gpt-too.yaml
experiment: gpt-too-table-3
splits: [dev, test] # the paper's text has one rescored figure on dev

systems:
  medium: {model: medium, decode: &beam {beam: 15, length_reward: 0, trim_repeats: true, detokenize: false}}
  large: {model: large, decode: *beam}
  medium-rescored: {model: medium, decode: *beam, rescore: &cycle {parser: $parser, smatch: package}}
  large-rescored: {model: large, decode: *beam, rescore: *cycle}

evaluate:
  metrics: [meteor]
  published:
    - source: Mager et al. (2020), Table 3
      release: LDC2017T10
      split: test
      protocol: gpt-too
      figures:
        medium: {bleu: 32.10, meteor: 35.86, chrf: 61.81}
        large: {bleu: 32.47, meteor: 36.80, chrf: 62.88}
        medium-rescored: {bleu: 32.98, meteor: 37.33, chrf: 63.09}
        large-rescored: {bleu: 33.02, meteor: 37.68, chrf: 63.89}
    - source: Mager et al. (2020), section 4.1
      release: LDC2017T10
      split: test
      protocol: gpt-too
      figures:
        large-rescored: {chrf++.popovic: 65.01}
    - source: Mager et al. (2020), section 4.1
      release: LDC2017T10
      split: dev
      protocol: gpt-too
      figures:
        medium-rescored: {bleu: 33.57, chrf: 64.86}
