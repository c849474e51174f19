"""One module a stage. Each has `run(spec)`, which fills the job's folder and returns what to record."""
