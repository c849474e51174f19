# The graph transformer's Table 3: Smatch, on LDC2017T10 test. The paper has it for LDC2015E86 alone.
# make run CONFIG=workflow/experiments/graph-table-3-ldc2017t10.yaml ARGS='--config ldc=PATH glove=PATH parser=PATH'
extends: common/graph-ldc2017t10.yaml
experiment: graph-table-3-ldc2017t10
splits: [test]
run: [generation, relation+distance] # without and with reconstruction

evaluate:
  parser: $parser
