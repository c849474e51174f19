import random
import re

import penman
import pytest
import smatch as package
from plain_ilp import plain_ilp

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode, read
from amr2text.amr.smatch import alignment
from amr2text.amr.smatch.differences import differences
from amr2text.amr.smatch.score import Score, signature, smatch

ROLES = (":ARG0", ":ARG1", ":ARG1-of", ":mod", ":domain", ":consist-of")


def random_graph(rng, size, roles=ROLES, concepts="abc"):
    """Few labels, so that many alignments compete. It has loops and cycles, but no repeated triple."""
    nodes = [(f"v{i}", [("/", f"thing-{rng.choice(concepts)}")]) for i in range(size)]
    joined = set()
    for i in range(1, size):
        parent = rng.randrange(i)
        joined.add(frozenset((parent, i)))
        nodes[parent][1].append((rng.choice(roles), nodes[i]))
    for _ in range(size // 2):
        i, j = rng.randrange(size), rng.randrange(size)
        if frozenset((i, j)) not in joined:
            joined.add(frozenset((i, j)))
            nodes[i][1].append((rng.choice(roles), f"v{j}"))
    for node in nodes:
        if rng.random() < 0.2:
            node[1].append((":quant", rng.choice("12")))
    return penman.Tree(nodes[0])


def random_pairs(count, largest):
    rng = random.Random(largest)
    return [tuple(random_graph(rng, rng.randint(1, largest)) for _ in "ab") for _ in range(count)]


def case(cases, name):
    return [next(read(cases / f"{name}.{side}.amr")).tree for side in "ab"]


@pytest.mark.parametrize(
    ("name", "f1"),
    [
        ("alignment-markers", 1),
        ("unstable-score", 1),
        ("mod-constant", 2 / 3),
        ("space-in-string", 0.8),
        ("top-concept", 0.75),
        ("dropped-negation", 20 / 21),
    ],
)
def test_cases(cases, name, f1):
    score = smatch(*case(cases, name))
    assert (score.f1, score.exact) == (f1, True)


def test_a_repeated_edge_counts_once(cases):
    tree = next(read(cases / "repeated-edge.amr")).tree
    assert smatch(tree, tree) == Score(4, 4, 4)


def test_the_signature_says_that_the_top_ignores_its_concept():
    assert "top:ignores-concept" in signature("exact")
    assert "smatch-1.0.4|top:ignores-concept" in signature("package")


@pytest.mark.parametrize(
    ("test", "gold", "counts"),
    [
        ("(c / cat)", "(d / dog)", (1, 2, 2)),
        ('(n / Name :OP1 "Elm_")', "(n / name :op1 elm)", (3, 3, 3)),
        ("(a / ant :mod (b / big))", "(a / ant :domain-of (b / big))", (4, 4, 4)),
        ("(a / ant :mod-of (b / big))", "(a / ant :domain (b / big))", (3, 4, 4)),
        ("(a / ant :ARG0-of (b / bite-01))", "(b / bite-01 :ARG0 (a / ant))", (3, 4, 4)),
        ("(a / army :consist-of (b / ant))", "(b / ant :consist (a / army))", (2, 4, 4)),
        ("(a / army :consist-of (b / ant))", "(b / ant :consist-of-of (a / army))", (3, 4, 4)),
        ("(a / ant :quant-of 4)", "(a / ant :quant 4)", (2, 3, 3)),
        ("(a / ant :mod 4)", "(a / ant :domain-of 4)", (3, 3, 3)),
        ("(a / ant :polarity - :polarity -)", "(a / ant :polarity -)", (3, 3, 3)),
        ("(s / see-01 :ARG0 (a / ant :ARG0-of s))", "(s / see-01 :ARG0 (a / ant))", (4, 4, 4)),
        ('(n / name :op1 "n")', "(n / name :op1 n)", (2, 3, 3)),
        ("(a / ant :part a)", "(b / ant :part b)", (3, 3, 3)),
        ("(a / ant :part a)", "(a / ant :part (b / ant))", (2, 3, 4)),
    ],
)
def test_triples(test, gold, counts):
    assert smatch(penman.parse(test), penman.parse(gold)) == Score(*counts)


@pytest.mark.parametrize("method", ["exact", "package"])
def test_a_failed_parse_costs_recall(method):
    gold = decode("(o / open-01 :ARG1 (g / gate))")
    failed = smatch(None, gold, method)
    assert (failed.precision, failed.recall, failed.f1) == (0, 0, 0)
    pooled = failed + smatch(gold, gold, method)
    assert (pooled.precision, pooled.recall, pooled.f1) == (1, 0.5, 2 / 3)


@pytest.mark.parametrize("steps", [1, alignment.MAX_STEPS], ids=["by the ILP", "by the bound"])
def test_equals_a_plain_ilp_on_random_pairs(monkeypatch, steps):
    monkeypatch.setattr(alignment, "MAX_STEPS", steps)
    for test, gold in random_pairs(40, largest=8):
        assert smatch(test, gold) == plain_ilp(test, gold)


@pytest.mark.slow
def test_equals_a_plain_ilp_on_many_larger_random_pairs():
    for test, gold in random_pairs(300, largest=12):
        assert smatch(test, gold) == plain_ilp(test, gold)


def test_is_symmetric_and_never_below_the_package():
    for test, gold in random_pairs(100, largest=10):
        ours, theirs = smatch(test, gold), smatch(test, gold, "package")
        assert (ours.test_triples, ours.gold_triples) == (theirs.test_triples, theirs.gold_triples)
        assert theirs.matched <= ours.matched == smatch(gold, test).matched


def has_defect(tree):
    """Whether the package would lose a constant, cut a string or count a triple twice."""
    graph = penman.interpret(tree)
    return len(set(graph.triples)) < len(graph.triples) or any(
        role == ":mod" or role.endswith("-of") or " " in value for _, role, value in graph.attributes()
    )


@pytest.mark.data
def test_equals_a_plain_ilp_on_two_versions_of_the_little_prince(data):
    old, new = (read(data / "little-prince" / f"amr-bank-struct-v{v}.txt") for v in ("1.6", "3.0"))
    differing = 0
    for test, gold in ((a.tree, b.tree) for a, b in zip(old, new, strict=True)):
        ours = smatch(test, gold)
        assert ours.exact
        differing += test != gold
        if has_defect(test) or has_defect(gold):
            # Spell the same triples in a way that the package reads.
            test, gold = (decode(spell_for_the_package(encode(tree))) for tree in (test, gold))
        assert ours == plain_ilp(test, gold)
        if not (has_defect(test) or has_defect(gold)):
            assert ours.matched >= smatch(test, gold, "package").matched
    assert differing == 277


def spell_for_the_package(text):
    text = re.sub(r'"[^"]*"', lambda string: string[0].replace(" ", "+"), text)
    return re.sub(r':mod (?=[\d"+-])', ":modifier ", text)


@pytest.mark.parametrize("limits", [{"MAX_SIZE": 0}, {"MAX_STEPS": 1, "MAX_ILP_WORK": 0}])
def test_past_a_work_limit_the_score_is_a_marked_lower_bound(monkeypatch, limits):
    pairs = random_pairs(20, largest=9)
    optima = [smatch(*pair) for pair in pairs]
    for name, value in limits.items():
        monkeypatch.setattr(alignment, name, value)
    bounds = [smatch(*pair) for pair in pairs]
    for bound, optimum in zip(bounds, optima, strict=True):
        assert bound.matched == optimum.matched if bound.exact else bound.matched <= optimum.matched
    assert sum(bounds, Score()).matched < sum(optima, Score()).matched
    assert not sum(bounds, Score()).exact


def test_an_ilp_that_stops_at_its_node_limit_is_not_exact(monkeypatch):
    rng = random.Random(0)
    pair = [random_graph(rng, 10, roles=[":part"], concepts="a") for _ in "ab"]
    monkeypatch.setattr(alignment, "MAX_STEPS", 1)
    monkeypatch.setattr(alignment, "MAX_ILP_NODES", 0)
    score = smatch(*pair)
    assert not score.exact
    assert score.matched >= 10


def test_a_pathological_pair_gets_the_same_lower_bound_every_time():
    rng = random.Random(0)
    pair = [random_graph(rng, 50, roles=[":part"], concepts="a") for _ in "ab"]
    first = smatch(*pair)
    assert not first.exact
    assert first == smatch(*pair)


def test_a_huge_graph_matches_itself():
    tree = decode("(a / and " + " ".join(f":op1 (x{i} / pear)" for i in range(5000)) + ")")
    assert smatch(tree, tree) == Score(10_002, 10_002, 10_002)


def test_the_package_keeps_its_defects(cases):
    assert smatch(*case(cases, "mod-constant"), "package").f1 == 1
    assert smatch(*case(cases, "space-in-string"), "package").f1 == 1
    tree = next(read(cases / "repeated-edge.amr")).tree
    assert smatch(tree, tree, "package").f1 == 1.4


def test_the_package_is_repeatable_and_leaves_global_state_alone(cases):
    before = random.getstate()
    assert len({smatch(*case(cases, "unstable-score"), "package") for _ in range(4)}) == 1
    assert random.getstate() == before
    assert package.random is random
    assert not package.match_triple_dict


def test_the_package_reads_an_escaped_quote():
    tree = decode(r'(n / name :op1 "5\"" :op2 "Disk")')
    assert smatch(tree, tree, "package").matched == 4


def test_differences_are_shown_as_written():
    found = differences(
        decode('(x / City :ARG1-of (y / see-01) :name (z / name :op1 "Elm"))'),
        decode('(s / see-01 :ARG0 (c / city :name (n / name :op1 "Port Elm")))'),
    )
    assert found.missing == [
        "top: (s / see-01)",
        '(n / name :op1 "Port Elm")',
        "(s / see-01 :ARG0 (c / city))",
    ]
    assert found.extra == ["top: (x / City)", '(z / name :op1 "Elm")', "(x / City :ARG1-of (y / see-01))"]


def test_differences_account_for_every_unmatched_triple():
    for test, gold in random_pairs(30, largest=7):
        score, found = smatch(test, gold), differences(test, gold)
        assert len(found.missing) == score.gold_triples - score.matched
        assert len(found.extra) == score.test_triples - score.matched
