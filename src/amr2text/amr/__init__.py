"""AMR graphs: reading, linearising, restoring and Smatch."""
