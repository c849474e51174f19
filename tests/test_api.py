import logging
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub.errors
import penman
import pytest
from tiny import starter_rows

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


def test_several_threads_get_what_one_gets(trained):
    graphs = [[row["graph"]] for row in starter_rows("dev", 8)]
    for architecture in ("gpt2", "t5", "graph"):
        model = amr2text.load(trained(architecture))
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(model.generate, graphs)) == list(map(model.generate, graphs))


def test_loading_from_the_hub_is_silent_and_changes_no_global_state(trained, tmp_path):
    repository = tmp_path / "models--someone--tiny"
    shutil.copytree(trained("t5"), repository / "snapshots" / ("a" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("a" * 40)
    program = f"""
import logging, os, random, torch, transformers, amr2text
from transformers import AutoModelForSeq2SeqLM, T5ForConditionalGeneration
def state():
    theirs = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    torchs = torch.get_rng_state().tolist(), torch.is_grad_enabled(), torch.get_num_threads()
    return theirs, torchs, dict(os.environ), random.getstate(), list(logging.root.handlers)
before = state()
amr2text.load({str(trained("graph"))!r})
print(*amr2text.load("someone/tiny").generate([{GRAPH!r}]))
assert state() == before
try:
    amr2text.load("someone/else")
except amr2text.UserError as error:
    print(error)
"""
    own = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "TRANSFORMERS_"))}
    offline = own | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    run = subprocess.run([sys.executable, "-c", program], env=offline, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    sentence, refusal = run.stdout.splitlines()
    assert [sentence] == amr2text.load(trained("t5")).generate([GRAPH])
    assert refusal.startswith("someone/else: there is no such folder, and Hugging Face gave no")


def test_a_fault_of_the_hubs_client_is_a_message(monkeypatch):
    def refuse(*_, **__):
        raise huggingface_hub.errors.HTTPError("403 from the proxy")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(amr2text.UserError, match=r"network.*403 from the proxy"):
        amr2text.load("someone/tiny")


def test_likely_mistakes_in_a_call_are_named(generator):
    with pytest.raises(amr2text.UserError, match="call `candidates`"):
        generator.generate([GRAPH], n_best=2)
    with pytest.raises(amr2text.UserError, match="load it first"):
        generator.generate([GRAPH], parser="models/parser")


def test_scores_of_known_cases(cases):
    hypotheses, references = (
        (cases / f"bleu-tokenisation.{side}.txt").read_text() for side in ("hyp", "ref")
    )
    assert (
        round(amr2text.score(hypotheses.splitlines(), references.splitlines(), "cased")["bleu"].value, 1)
        == 54.1
    )
    test, gold = ((cases / f"space-in-string.{side}.amr").read_text() for side in "ab")
    assert amr2text.smatch(test, penman.decode(gold)).f1 == 0.8
    assert amr2text.smatch([gold, None], [gold, gold]).recall == 0.5
    with pytest.raises(amr2text.UserError, match="1 test graphs, 2 gold"):
        amr2text.smatch(test, [gold, gold])
    with pytest.raises(amr2text.UserError, match="Give a list of hypotheses"):
        amr2text.score("It rains.", ["It rains."])
