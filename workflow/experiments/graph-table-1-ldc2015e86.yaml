# The graph transformer's Table 1, on LDC2015E86 test.
# make run CONFIG=workflow/experiments/graph-table-1-ldc2015e86.yaml ARGS='--config ldc=PATH glove=PATH'
extends: common/graph-ldc2015e86.yaml
experiment: graph-table-1-ldc2015e86
splits: [test]
run: [generation, relation+distance] # without and with reconstruction

evaluate:
  metrics: [meteor]
  published:
    - source: Wang, Wan and Yao (2020), Table 1
      release: LDC2015E86
      split: test
      protocol: graph-reconstruction
      figures:
        generation: {bleu: 30.5, meteor: 35.5, chrf++.popovic: 63.2}
        relation+distance: {bleu: 32.1, meteor: 36.1, chrf++.popovic: 64.0}
