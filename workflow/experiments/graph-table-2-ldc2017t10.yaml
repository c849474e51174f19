# The graph transformer's Table 2: the ablation, on LDC2017T10 dev. The paper has it for LDC2015E86 alone.
# make run CONFIG=workflow/experiments/graph-table-2-ldc2017t10.yaml ARGS='--config ldc=PATH glove=PATH'
extends: common/graph-ldc2017t10.yaml
experiment: graph-table-2-ldc2017t10
splits: [dev]
