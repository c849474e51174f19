# The smaller release takes more epochs for the same 150,000 steps.
extends: graph-ldc2017t10.yaml

models:
  generation: &longer {train: {epochs: 570}}
  relation: *longer
  pointer: *longer
  distance: *longer
  relation+distance: *longer
  pointer+distance: *longer
