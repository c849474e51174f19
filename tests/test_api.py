import logging

import penman
import pytest

import amr2text

GRAPH = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"


@pytest.fixture(scope="module")
def generator(trained):
    return amr2text.load(str(trained("gpt2")))


def test_a_graph_can_be_text_or_penmans_objects(generator):
    marked = "# ::snt The boy wants to go.\r\n" + GRAPH.replace("boy", "boy~e.1")
    found = generator.candidates([GRAPH, marked, penman.parse(GRAPH), penman.decode(GRAPH)], 1)
    assert [best.log_prob for (best,) in found] == pytest.approx([found[0][0].log_prob] * 4, abs=1e-4)
    assert generator.generate(iter([GRAPH])) == [found[0][0].sentence]
    assert generator.generate([]) == []


def test_the_beam_widens_to_the_number_of_sentences_asked_for(generator):
    (found,) = generator.candidates([GRAPH], 9)
    assert len({candidate.sentence for candidate in found}) == 9


def test_a_seed_decides_the_samples(generator):
    first, again, other = (generator.generate([GRAPH], top_p=0.95, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_shortening_is_reported(generator, cases, caplog):
    with caplog.at_level(logging.WARNING):
        sentences = generator.generate([GRAPH, (cases / "long-graph.amr").read_text()])
    assert all(sentences) and "graph 2: shortened to fit the model's window: dropped the" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.generate(GRAPH), "Give a list of graphs"),
        (lambda model: model.generate([GRAPH, "(a / b :c (a / d))"]), "graph 2: line 1: variable"),
        (lambda model: model.generate([None]), "graph 1: a NoneType is no graph"),
        (lambda model: model.generate([GRAPH], beam=0), "beam: Input should be greater"),
        (lambda model: model.generate([GRAPH], baem=2), "baem"),
        (lambda model: model.candidates([GRAPH], 3, beam=2), "from 1 to the search's width, 2"),
        (lambda model: model.parse(["It rains."]), "task is to generate, not to parse"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(generator, call, message):
    with pytest.raises(amr2text.UserError, match=message):
        call(generator)
