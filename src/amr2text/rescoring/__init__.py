"""Choosing among candidates by parsing them back."""
