"""Sentences: markup, JAMR tokens and detokenising."""
