"""The starter corpus as shipped, read with penman so that no reader of ours can hide a fault."""

import re
from functools import cache
from importlib.resources import files

import penman
import pytest

SIZES = {"train": 320, "dev": 40, "test": 40}
VARIABLE = re.compile(r"[a-z]\d*")
CONSTANT = re.compile(r'[-+]|\d+|"[^"]+"|imperative')
PHENOMENA = {
    "negation": r":polarity -",
    "yes/no question": r":polarity \(\w+ / amr-unknown",
    "wh-question": r"(?<!:polarity) \(\w+ / amr-unknown",
    "name": r":name \(\w+ / name :op1",
    "date": r"/ date-entity",
    "count": r":quant \d",
    "measure": r"/ \w+-quantity :quant \d+ :unit",
    "re-entrancy": r":[\w-]+ [a-z]\d*[ )]",
    "coordination": r"/ and :op1",
    "modal": r"/ (possible|obligate|recommend)-01",
    "imperative": r":mode imperative",
    "comparative": r"/ have-degree-91 .*/ more",
    "conditional": r":condition",
    "relative clause": r":ARG1-of \(\w+ / [\w-]+ :ARG0 \(",
    "kinship": r"/ have-rel-role-91",
    "several sentences": r"/ multi-sentence",
}

each_split = pytest.mark.parametrize("split", SIZES)


def blocks(split):
    text = (files("amr2text.corpus") / "starter" / f"{split}.txt").read_text(encoding="utf-8")
    return text.strip().split("\n\n")


@cache
def trees(split):
    return [penman.parse(block) for block in blocks(split)[1:]]


def sentences(split):
    return [tree.metadata["snt"] for tree in trees(split)]


def words(sentence):
    return tuple(re.findall(r"[\w']+", sentence.lower()))


def edit_distance(first, second):
    row = list(range(len(second) + 1))
    for i, word in enumerate(first, 1):
        above, row = row, [i]
        for j, other in enumerate(second):
            row.append(min(above[j] + (word != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


@each_split
def test_file_opens_by_saying_that_it_is_model_written(split):
    assert re.fullmatch(r"# .*model-written.*", blocks(split)[0])


@each_split
def test_ids_count_up_to_the_size_of_the_split(split):
    expected = [f"starter.{split}.{n}" for n in range(1, SIZES[split] + 1)]
    assert [tree.metadata["id"] for tree in trees(split)] == expected


def test_no_sentence_occurs_twice():
    distinct = {words(sentence) for split in SIZES for sentence in sentences(split)}
    assert len(distinct) == sum(SIZES.values())


@each_split
def test_sentences_are_short_cased_and_untokenised(split):
    for sentence in sentences(split):
        assert 4 <= len(sentence.split()) <= 14, sentence
        assert re.fullmatch(r"[A-Z].*\w[.?!]", sentence), sentence


@each_split
def test_each_entry_is_one_whole_graph(split):
    # penman.parse ignores whatever follows the first graph.
    for block, tree in zip(blocks(split)[1:], trees(split), strict=True):
        assert penman.format(tree).split() == block.split()


@each_split
def test_every_variable_is_declared_once_with_a_concept(split):
    for tree in trees(split):
        graph = penman.interpret(tree)
        declared = [variable for variable, _ in tree.nodes()]
        assert len(declared) == len(set(declared)), tree.metadata
        assert len(graph.triples) == len(set(graph.triples)), tree.metadata
        for variable, _, concept in graph.instances():
            assert VARIABLE.fullmatch(variable) and concept, tree.metadata
        # penman reads an undeclared variable as a constant.
        for _, role, value in graph.attributes():
            assert CONSTANT.fullmatch(value) and role != ":wiki", tree.metadata


@each_split
def test_every_phenomenon_occurs(split):
    lines = [penman.format(penman.Tree(tree.node), indent=None) for tree in trees(split)]
    text = "\n".join(lines)
    assert [name for name, pattern in PHENOMENA.items() if not re.search(pattern, text)] == []


@each_split
def test_names_occur_in_their_sentence(split):
    for tree in trees(split):
        for _, branches in tree.nodes():
            if ("/", "name") in branches:
                name = " ".join(value.strip('"') for role, value in branches if role.startswith(":op"))
                assert re.search(rf"\b{re.escape(name)}\b", tree.metadata["snt"]), tree.metadata


@each_split
def test_questions_and_only_questions_ask_for_something(split):
    for tree in trees(split):
        concepts = {concept for _, _, concept in penman.interpret(tree).instances()}
        assert bool(concepts & {"amr-unknown", "amr-choice"}) == ("?" in tree.metadata["snt"]), tree.metadata


def test_edit_distance_on_known_values():
    assert edit_distance("kitten", "sitting") == 3
    assert edit_distance(words("The old dog slept."), words("The cat slept.")) == 2


@pytest.mark.parametrize("split", ["dev", "test"])
def test_held_out_sentences_are_three_edits_from_every_training_sentence(split):
    training = [words(sentence) for sentence in sentences("train")]
    held_out = [words(sentence) for sentence in sentences(split)]
    assert [(a, b) for a in held_out for b in training if edit_distance(a, b) < 3] == []
