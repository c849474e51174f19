# The graph transformer's Table 3: Smatch, on LDC2015E86 test.
# make run CONFIG=workflow/experiments/graph-table-3-ldc2015e86.yaml ARGS='--config ldc=PATH glove=PATH parser=PATH'
extends: common/graph-ldc2015e86.yaml
experiment: graph-table-3-ldc2015e86
splits: [test]
run: [generation, relation+distance] # without and with reconstruction

evaluate:
  parser: $parser
  published:
    - source: Wang, Wan and Yao (2020), Table 3, with the parser of Zhang et al. (2019)
      release: LDC2015E86
      split: test
      protocol: graph-reconstruction
      figures:
        generation:
          {smatch.damonte: 69.9, smatch.unlabeled: 73.6, smatch.concepts: 80.9, smatch.reentrancies: 54.9, smatch.srl: 64.8}
        relation+distance:
          {smatch.damonte: 70.8, smatch.unlabeled: 74.2, smatch.concepts: 80.8, smatch.reentrancies: 55.3, smatch.srl: 65.7}
        references:
          {smatch.damonte: 76.3, smatch.unlabeled: 79.0, smatch.concepts: 84.8, smatch.reentrancies: 59.8, smatch.srl: 69.6}
