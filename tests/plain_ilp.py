"""Smatch by the textbook integer program: an oracle for the tests, and a peer in the benchmark."""

import amr
import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_array

from amr2text.amr.linearise import encode
from amr2text.amr.smatch.score import Score


def plain_ilp(test, gold):
    """The textbook program over the package's triples. It shares no code with ours."""
    sides = []
    for tree in (test, gold):
        instances, attributes, relations = amr.AMR.parse_AMR_line(encode(tree)).get_triples()
        unary = {
            (role.lower(), node, value.lower().rstrip("_")) for role, node, value in instances + attributes
        }
        sides.append(([node for _, node, _ in instances], sorted(unary), sorted(set(relations))))
    (nodes1, unary1, binary1), (nodes2, unary2, binary2) = sides
    x = {(a, b): i * len(nodes2) + j for i, a in enumerate(nodes1) for j, b in enumerate(nodes2)}
    needs = [[x[a, b]] for r, a, v in unary1 for s, b, w in unary2 if (r, v) == (s, w)]
    needs += [[x[a, b], x[c, d]] for r, a, c in binary1 for s, b, d in binary2 if r == s]
    groups = [[x[a, b] for b in nodes2] for a in nodes1] + [[x[a, b] for a in nodes1] for b in nodes2]
    links = [(len(x) + k, cell) for k, cells in enumerate(needs) for cell in cells]
    matrix = lil_array((len(groups) + len(links), len(x) + len(needs)))
    for row, group in enumerate(groups):
        matrix[row, group] = 1
    for row, (match, cell) in enumerate(links, len(groups)):
        matrix[row, match], matrix[row, cell] = 1, -1
    result = milp(
        np.repeat([0, -1], [len(x), len(needs)]),
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(matrix.tocsr(), ub=np.repeat([1, 0], [len(groups), len(links)])),
    )
    assert result.success
    return Score(round(-result.fun), len(unary1) + len(binary1), len(unary2) + len(binary2))
