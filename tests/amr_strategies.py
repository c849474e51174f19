"""Random valid graphs, and an oracle for graph equality that shares no code with the package."""

import penman
from hypothesis import strategies as st

CONCEPTS = ["boy", "boy", "go-02", "and", "name", "expressive", "3d", "7", "-", "x_1", "été", '"a b"']
ROLES = [":ARG0", ":ARG1-of", ":mod", ":mode", ":op1", ":polarity", ":prep-on"]
CONSTANTS = ["-", "+", "5", "-2.5", "1e6", '":-)"', '"a#b ~e.1"', '"x\u2028“y”"', r'"5\" (nail"', '""']


@st.composite
def trees(draw, max_nodes=8):
    """Trees with re-entrancies (forwards, backwards and to the node itself), but no repeated edge."""
    count = draw(st.integers(1, max_nodes))
    nodes = [(f"v{i}", [("/", draw(st.sampled_from(CONCEPTS)))]) for i in range(count)]
    roles = st.sampled_from(ROLES)
    for i in range(1, count):
        nodes[draw(st.integers(0, i - 1))][1].append((draw(roles), nodes[i]))
    for _ in range(draw(st.integers(0, 6))):
        branches = nodes[draw(st.integers(0, count - 1))][1]
        branch = draw(roles), draw(st.sampled_from(CONSTANTS + [variable for variable, _ in nodes]))
        if branch not in [
            (role, target if isinstance(target, str) else target[0]) for role, target in branches
        ]:
            branches.insert(draw(st.integers(1, len(branches))), branch)
    return penman.Tree(nodes[0])


def canonical(tree):
    """The triples less `:wiki`, with variables numbered by first mention: equal sets mean equal graphs."""
    variables = {variable for variable, _ in tree.nodes()}
    numbers = {tree.node[0]: 0}
    for _, (role, target) in tree.walk():
        name = target if isinstance(target, str) else target[0]
        if role != "/" and name in variables:
            numbers.setdefault(name, len(numbers))
    triples = set()
    for variable, branches in tree.nodes():
        for role, target in branches:
            name = target if isinstance(target, str) else target[0]
            if role != ":wiki":
                triples.add((numbers[variable], role, name if role == "/" else numbers.get(name, name)))
    return triples


def chain(depth):
    return "".join(f"(x{i} / sum-of :op1 " for i in range(depth)) + "1" + ")" * depth
