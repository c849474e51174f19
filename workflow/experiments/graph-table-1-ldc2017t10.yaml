# The graph transformer's Table 1, on LDC2017T10 test.
# make run CONFIG=workflow/experiments/graph-table-1-ldc2017t10.yaml ARGS='--config ldc=PATH glove=PATH'
extends: common/graph-ldc2017t10.yaml
experiment: graph-table-1-ldc2017t10
splits: [test]
run: [generation, relation+distance] # without and with reconstruction

evaluate:
  metrics: [meteor]
  published:
    - source: Wang, Wan and Yao (2020), Table 1
      release: LDC2017T10
      split: test
      protocol: graph-reconstruction
      figures:
        generation: {bleu: 32.7, meteor: 36.5, chrf++.popovic: 64.9}
        relation+distance: {bleu: 33.9, meteor: 37.1, chrf++.popovic: 65.8}
