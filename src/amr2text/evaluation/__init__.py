"""Score tables, statistics and human ratings."""
