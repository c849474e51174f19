"""What a sentence loses from its graph, or adds to it: negation, names, numbers and dates."""
