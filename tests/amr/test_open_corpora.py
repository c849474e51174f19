import penman
import pytest
from amr_strategies import canonical

from amr2text.amr.linearise import bracketed, encode, without_wiki
from amr2text.amr.reader import read
from amr2text.amr.restore import restore, restore_penman
from amr2text.amr.smatch.score import smatch

pytestmark = pytest.mark.data

COUNTS = {
    "bio/train.txt": 838,
    "bio/dev.txt": 500,
    "bio/dev-aligned.txt": 500,
    "bio/test.txt": 500,
    "examples/dictionary.txt": 788,
    "examples/guidelines.txt": 256,
    "little-prince/amr-bank-struct-v1.6.txt": 1562,
    "little-prince/amr-bank-struct-v3.0.txt": 1562,
    "little-prince/train.txt": 1274,
    "little-prince/dev.txt": 145,
    "little-prince/test.txt": 143,
    "massive/train.txt": 1183,
    "massive/dev.txt": 214,
    "massive/test.txt": 288,
}


@pytest.mark.parametrize("name", COUNTS)
def test_every_file_is_read_whole_and_as_penman_reads_it(data, name):
    entries = list(read(data / name))
    assert len(entries) == COUNTS[name]
    for entry, graph in zip(entries, penman.load(data / name, encoding="utf-8"), strict=True):
        assert penman.interpret(entry.tree).triples == graph.triples
        assert entry.id == graph.metadata["id"]
        assert (entry.sentence or entry.tokens) == graph.metadata.get(
            "snt", graph.metadata.get("tok")
        ).strip()


@pytest.mark.parametrize("name", COUNTS)
def test_every_graph_goes_there_and_back(data, name):
    for entry in read(data / name):
        parse = restore(bracketed(entry.tree))
        assert (parse.status, canonical(parse.tree)) == ("ok", canonical(entry.tree)), entry.id
        assert smatch(parse.tree, without_wiki(entry.tree)).f1 == 1.0, entry.id
        assert restore_penman(encode(entry.tree)).tree == entry.tree, entry.id
