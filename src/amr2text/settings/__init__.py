"""The typed config: one module a stage."""
