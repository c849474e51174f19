"""From an experiment to its jobs, one module for each part of the flow. This is where keys are decided."""
