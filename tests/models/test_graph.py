import math
import random

import paper_equations as paper
import pytest
import torch
from tiny import TRAIN, settings_for, untrained
from torch.utils.flop_counter import FlopCounterMode

import amr2text
from amr2text.amr.reader import decode, read
from amr2text.amr.structure import structure
from amr2text.corpus.sharding import write_shards
from amr2text.corpus.shards import read_shards
from amr2text.corpus.sources import Source
from amr2text.metrics.protocols import score_text
from amr2text.models.base import Example
from amr2text.models.graph_transformer.vocabulary import START, UNKNOWN
from amr2text.models.reconstruction import Answers, accuracies
from amr2text.training.train import train

CHAIN = "".join(f"(n{i} / thing :mod " for i in range(15)) + "7" + ")" * 15
PAIRS = [
    ("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :polarity -))", "the boy wants not to go"),
    ("(r / rain-01)", "it rains"),
    ('(w / wash-01 :ARG0 (c / cat :name (n / name :op1 "Zyx")) :ARG1 c :unheard-of 81)', "zyx licks 81 ."),
    (CHAIN, "things"),
]


@pytest.fixture(autouse=True)
def no_gradients(request):
    with torch.set_grad_enabled("tmp_path" in request.fixturenames):
        yield


def make(**changes):
    """A model in which no weight is left at zero or one."""
    model = untrained("graph", **changes).eval()
    for parameter in model.parameters():
        parameter += 0.05 * torch.randn_like(parameter)
    return model


def example(model, graph, sentence):
    source = model.encode_source(structure(decode(graph)) if isinstance(graph, str) else graph)
    return Example("", source, model.encode_target(sentence, source))


def losses(model, batch):
    return {name: float(loss) for name, loss in model(batch).items()}


@pytest.mark.parametrize("heads", [1, 2, 4])
def test_each_encoder_equation_equals_the_papers(heads):
    model = make(heads=heads)
    graphs = [example(model, *pair).source for pair in PAIRS]
    seen = {}
    first = model.encoder.layers[0]
    for module in (first.outgoing, first.incoming, *model.encoder.layers):
        module.register_forward_hook(lambda module, _, output: seen.update({module: output}))
    states, batch = model.encode(graphs)
    for graph, start in zip(graphs, batch.starts.tolist(), strict=True):
        rows, edges = slice(start, start + len(graph)), graph.edges.T.tolist()
        (embedded, *layers), final = paper.encode(model, graph)
        directions = (first.outgoing, model.encoder.out_labels), (first.incoming, model.encoder.in_labels)
        wanted = [(model.embed(batch.copies), embedded), (states, final)]
        wanted += [(seen[layer], h) for layer, h in zip(model.encoder.layers, layers, strict=True)]
        for attention, labels in directions:
            outgoing = attention is first.outgoing
            sums = [paper.attend(attention, embedded, edges, labels, i, outgoing) for i in range(len(graph))]
            wanted.append((seen[attention], sums))
        for ours, theirs in wanted:
            torch.testing.assert_close(ours[rows], torch.stack(theirs), atol=1e-4, rtol=1e-4)


def test_the_output_distribution_equals_the_papers_and_sums_to_one():
    model = make()
    graphs = [example(model, *pair).source for pair in PAIRS]
    tokens = [START, 5, model.vocabulary.size, 9]
    ours = model.predict(torch.tensor([[tokens]] * len(graphs)), model.remember(*model.encode(graphs)))
    torch.testing.assert_close(ours.sum(-1), torch.ones(len(graphs), 1, len(tokens)))
    for graph, (rows,) in zip(graphs, ours, strict=True):
        theirs = torch.stack(paper.distributions(model, graph, paper.encode(model, graph)[1], tokens))
        torch.testing.assert_close(rows[:, : theirs.shape[1]], theirs, atol=1e-6, rtol=1e-3)


@pytest.mark.parametrize("link", ["relation", "pointer", "none"])
@pytest.mark.parametrize("distance", [True, False])
def test_each_loss_equals_the_papers(link, distance):
    model = make(link=link, distance=distance)
    batch, heads = [example(model, *pair) for pair in PAIRS], model.reconstruction.heads
    wanted = dict.fromkeys(["target", *heads], 0.0)
    assert ("link" in wanted, "distance" in wanted) == (link != "none", distance)
    for each in batch:
        nodes = paper.encode(model, each.source)[1]
        wanted["target"] += float(paper.generation_loss(model, each.source, nodes, each.target))
        if link != "none":
            loss = paper.relation_loss if link == "relation" else paper.pointer_loss
            wanted["link"] += 0.4 * float(loss(heads["link"], each.source, nodes))  # eq. 23
        if distance:
            wanted["distance"] += 0.1 * float(paper.distance_loss(heads["distance"], each.source, nodes))
    assert losses(model, batch) == pytest.approx(wanted, rel=1e-4)
    assert sum(map(model.weight, batch)) == len(batch)


def renumbered(graph, rng):
    order = rng.sample(range(len(graph["labels"])), len(graph["labels"]))
    edges = rng.sample(range(len(graph["roles"])), len(graph["roles"]))
    return {
        "labels": [graph["labels"][old] for old in order],
        "sources": [order.index(graph["sources"][edge]) for edge in edges],
        "targets": [order.index(graph["targets"][edge]) for edge in edges],
        "roles": [graph["roles"][edge] for edge in edges],
        "distances": [[graph["distances"][i][j] for j in order] for i in order],
    }


@pytest.mark.parametrize("link", ["relation", "pointer"])
def test_neither_renumbering_nor_padding_changes_a_loss(link):
    model, rng = make(link=link), random.Random(0)
    alone = [losses(model, [example(model, *pair)]) for pair in PAIRS]
    for (graph, sentence), wanted in zip(PAIRS * 3, alone * 3, strict=True):
        shuffled = example(model, renumbered(structure(decode(graph)), rng), sentence)
        assert losses(model, [shuffled]) == pytest.approx(wanted, rel=1e-4)
    together = losses(model, [example(model, *pair) for pair in PAIRS])
    assert together == pytest.approx({name: sum(each[name] for each in alone) for name in together}, rel=1e-4)


@pytest.mark.parametrize("link", ["relation", "pointer"])
@pytest.mark.parametrize("bfloat16", [False, True])
def test_gradients_are_finite_even_for_a_one_node_graph(link, bfloat16):
    model = make(link=link)
    for pairs in (PAIRS[1:2], PAIRS):
        with torch.enable_grad():
            with torch.autocast("cpu", enabled=bfloat16):
                loss = sum(model([example(model, *pair) for pair in pairs]).values())
            loss.backward()
        assert math.isfinite(loss) and all(p.grad.isfinite().all() for p in model.parameters())


def test_the_encoders_work_follows_the_edges():
    model = make()

    def work(leaves):
        star = "(a / and " + " ".join(f":op1 (n{i} / thing)" for i in range(leaves)) + ")"
        with FlopCounterMode(display=False) as counter:
            model.encode([example(model, star, "").source])
        return counter.get_total_flops()

    assert 9 < work(2000) / work(200) <= 10


def test_words_are_copied_where_they_can_be_and_else_unknown():
    model = make()
    each = example(model, *PAIRS[2])
    zyx, licks, number, _ = each.target
    assert licks == UNKNOWN and min(zyx, number) >= model.vocabulary.size
    assert model.decode_target([zyx, number], each.source) == "Zyx 81"


def test_a_name_that_the_tokeniser_splits_is_copied_whole():
    model = make()
    graph = '(n / name :op1 "RT-PCR" :op2 "New York" :op3 "New" :op4 "")'
    each = example(model, graph, "new rt - pcr new york new")
    assert len(each.target) == 4
    assert model.decode_target(each.target, each.source) == "new RT-PCR New York new"


def test_accuracy_and_the_majority_class_are_pooled_over_batches():
    batches = [([0, 1], [0, 2]), ([2, 2, 2], [2, 1, 2])]
    answers = [{"link": Answers(*map(torch.tensor, batch))} for batch in batches]
    assert accuracies(answers) == {"link_accuracy": 60, "link_majority": 60}
    assert accuracies(answers[:1]) == {"link_accuracy": 50, "link_majority": 50}


def train_on(folder, files, span=(0, None), **changes):
    write_shards(Source(split="train", files=files, span=span), folder / "shards")
    shards = folder / "shards"
    outcome = train(settings_for("graph", **changes), shards, shards, folder, folder / "scratch")
    return amr2text.load(folder / "model"), outcome


def test_an_unseen_name_and_number_are_copied_and_a_long_graph_still_gets_a_sentence(cases, tmp_path):
    (entry,), long = read(cases / "names-and-numbers.amr"), (cases / "long-graph.amr").read_text()
    pair = (cases / "names-and-numbers.amr").read_text("utf-8")
    others = [pair.replace("Łąkowo", f"Firm{chr(97 + i // 9)}{chr(97 + i % 9)}") for i in range(80)]
    text = "\n".join(other.replace("1204.75", str(i)) for i, other in enumerate(others))
    (tmp_path / "pairs.amr").write_text(f"{text}\n# ::snt Crates.\n{long}", "utf-8")
    model, outcome = train_on(tmp_path, [tmp_path / "pairs.amr"], train=TRAIN | {"epochs": 8, "dev_every": 8})
    assert (outcome["pairs"], outcome["left_out"]) == (80, 1)
    copied, (of_long,) = model.generate([entry.tree]), model.candidates([long], 1)[0]
    assert copied == ["Łąkowo bought 1204.75 tonnes."]
    assert of_long.sentence and not of_long.shortened
    assert outcome["kept"]["dev_link_accuracy"] > outcome["kept"]["dev_link_majority"]


@pytest.mark.data
def test_it_memorises_50_real_pairs(data, tmp_path):
    schedule = {"epochs": 60, "dev_every": 60, "batch_size": 10, "learning_rate": 3e-3, "schedule": "linear"}
    sizes = {"width": 96, "feed_forward": 192, "embedding_width": 96, "min_count": 1}
    files = [data / "little-prince" / "train.txt"]
    model, _ = train_on(tmp_path, files, (0, 50), train=TRAIN | schedule, max_words=100, **sizes)
    rows = list(read_shards(tmp_path / "shards", ["graph", "sentence"]))
    bleu = score_text(model.generate([row["graph"] for row in rows]), [row["sentence"] for row in rows])[0]
    print(bleu)
    assert bleu.value >= 95
