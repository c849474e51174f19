"""The model families, and model folders."""
