"""The plan, the keyed store, and the stages that Snakemake runs."""
