"""The one search, and generation on top of it."""
