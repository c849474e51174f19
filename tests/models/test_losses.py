import pytest
import torch
from tiny import ARCHITECTURES, encode_examples, starter_rows, untrained


def batch_for(model):
    return encode_examples(model, starter_rows("train", 5))


def causal_reference(model, example):
    """The graph's and the sentence's losses, token by token, from the stock network."""
    tokens = [*model.prompt(example.source), *example.target, model.end]
    log_probs = model.network(torch.tensor([tokens])).logits[0].log_softmax(-1)
    losses = [-log_probs[i - 1, tokens[i]].item() for i in range(1, len(tokens))]
    graph_and_separator = len(example.source) + 1
    return losses[:graph_and_separator], losses[graph_and_separator:]


@pytest.mark.parametrize("architecture", ["gpt2", "llama"])
def test_the_joint_loss_covers_graph_and_sentence(backbone, architecture):
    model = untrained(backbone(architecture), loss="joint")
    batch = batch_for(model)
    graphs, sentences = zip(*(causal_reference(model, example) for example in batch), strict=True)
    wanted = {"source": sum(map(sum, graphs)), "target": sum(map(sum, sentences))}
    assert {name: loss.item() for name, loss in model(batch).items()} == pytest.approx(wanted, rel=1e-5)
    assert sum(map(model.weight, batch)) == sum(map(len, graphs + sentences))


def test_the_conditional_loss_ignores_graph_tokens(backbone):
    model = untrained(backbone("gpt2"), loss="conditional")
    batch = batch_for(model)
    sentences = [causal_reference(model, example)[1] for example in batch]
    losses = {name: loss.item() for name, loss in model(batch).items()}
    assert losses == pytest.approx({"target": sum(map(sum, sentences))}, rel=1e-5)
    assert sum(map(model.weight, batch)) == sum(map(len, sentences))


@pytest.mark.parametrize(("architecture", "opening"), [("bart", ["</s>", "<s>"]), ("t5", ["<pad>"])])
@pytest.mark.parametrize("task", ["generate", "parse"])
def test_the_seq2seq_loss_equals_the_stock_networks(backbone, architecture, opening, task):
    model = untrained(backbone(architecture), task=task)
    assert model.tokenizer.convert_ids_to_tokens(model.opening) == opening
    batch, wanted = batch_for(model), 0.0
    for example in batch:
        target = example.target.tolist()
        mean = model.network(
            **model.encoder_inputs([example.source]),
            decoder_input_ids=torch.tensor([model.opening + target]),
            labels=torch.tensor([[-100] * (len(opening) - 1) + target + [model.end]]),
        ).loss
        wanted += mean.item() * model.weight(example)
    assert model(batch)["target"].item() == pytest.approx(wanted, rel=1e-5)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_new_rows_get_the_gradient_that_the_whole_matrix_would(backbone, architecture):
    task = "parse" if architecture in ("bart", "t5") else "generate"
    whole, new = (untrained(backbone(architecture), embeddings=e, task=task).train() for e in ("all", "new"))
    for model in (whole, new):
        sum(model(batch_for(model)).values()).backward()
    matrices = [whole.network.get_input_embeddings().weight, whole.network.get_output_embeddings().weight]
    for matrix, change in zip(matrices, new.new_rows.changes, strict=False):
        assert change.grad.abs().sum() > 0
        unit = new.new_rows._units[0]
        assert (unit > 1) == (architecture == "t5")
        torch.testing.assert_close(change.grad / unit, matrix.grad[-len(change) :], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_merging_new_rows_changes_no_loss(backbone, architecture):
    model = untrained(backbone(architecture), embeddings="new").train()
    batch = batch_for(model)
    before = model(batch)["target"].item()
    for change in model.new_rows.changes:
        torch.nn.init.normal_(change)
    changed = model(batch)["target"].item()
    assert changed != pytest.approx(before, rel=1e-5)
    assert model.eval()(batch)["target"].item() == pytest.approx(changed, rel=1e-5)
    assert model.train()(batch)["target"].item() == pytest.approx(changed, rel=1e-5)
