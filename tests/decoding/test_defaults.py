"""What generation does unasked: the length reward, and names that the tokeniser cannot spell."""

import json
import shutil

import pytest
from tiny import TRAIN, encode_examples, starter_rows, untrained

import amr2text
from amr2text.amr.reader import decode, read
from amr2text.amr.structure import INPUTS
from amr2text.decoding.generator import generate
from amr2text.settings.decoding import GREEDY
from amr2text.training.step import Stepper


def test_a_beam_rewards_a_token_with_its_mean_cost_on_dev(trained):
    model, graphs = amr2text.load(trained("gpt2")), [row["graph"] for row in starter_rows("dev")]
    greedy = [found.hypotheses[0] for found in generate(model._model, list(map(decode, graphs)), GREEDY)]
    ended = [each for each in greedy if each.finished]
    reward = -sum(each.log_prob for each in ended) / sum(each.tokens for each in ended)
    assert model._model.length_reward == pytest.approx(reward, abs=1e-3)
    assert all(each.score == each.log_prob for each in greedy)
    rewarded = model.generate(graphs[:8])
    assert rewarded == model.generate(graphs[:8], length_reward=model._model.length_reward)
    assert len("".join(rewarded)) > len("".join(model.generate(graphs[:8], length_reward=0)))


def test_a_name_survives_a_tokeniser_that_lacks_its_letters(backbone, cases, tmp_path):
    folder = shutil.copytree(backbone("t5"), tmp_path / "t5")
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    tokenizer["normalizer"] = {"type": "Replace", "pattern": {"Regex": "[^ -~]"}, "content": "?"}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (entry,) = read(cases / "names-and-numbers.amr")
    model = untrained(folder, input="compact", train=TRAIN)
    row = {"id": "", "sentence": entry.sentence, "compact": INPUTS["compact"](entry.tree)}
    assert model.vocabulary.decode(model.encode_source(row["compact"])).count("Lakowo") == 1
    stepper, batch = Stepper(model.train(), 0, 60), encode_examples(model, [row])
    for step in range(60):
        stepper.compute(batch, step)
        stepper.apply(step)
    assert generate(model.eval(), [entry.tree], GREEDY)[0].hypotheses[0].text == entry.sentence
