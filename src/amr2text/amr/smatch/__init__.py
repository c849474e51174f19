"""Smatch: the share of triples that two graphs have in common."""
