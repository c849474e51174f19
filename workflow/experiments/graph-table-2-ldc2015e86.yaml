# The graph transformer's Table 2: the ablation, on LDC2015E86 dev.
# make run CONFIG=workflow/experiments/graph-table-2-ldc2015e86.yaml ARGS='--config ldc=PATH glove=PATH'
extends: common/graph-ldc2015e86.yaml
experiment: graph-table-2-ldc2015e86
splits: [dev]

evaluate:
  published:
    - source: Wang, Wan and Yao (2020), Table 2
      release: LDC2015E86
      split: dev
      protocol: graph-reconstruction
      figures:
        generation: {bleu: 29.8}
        relation: {bleu: 31.0}
        pointer: {bleu: 30.9}
        distance: {bleu: 30.5}
        relation+distance: {bleu: 31.3}
        pointer+distance: {bleu: 31.4}
