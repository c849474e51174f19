"""The parts of the graph transformer (Wang et al. 2020). Equation numbers are the paper's."""
