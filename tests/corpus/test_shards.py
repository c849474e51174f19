import pyarrow.parquet as pq
import pytest

from amr2text.corpus import sharding
from amr2text.corpus.digest import digest
from amr2text.corpus.examples import examples
from amr2text.corpus.sharding import write_shards
from amr2text.corpus.shards import SCHEMA, read_shards

ENTRY = '# ::snt Łąkowo {0}.\n(c / city :name (n / name :op1 "Łąkowo" :op2 {0}))\n\n'
TEXT = "".join(ENTRY.format(n) for n in range(6)) + "(s / silent)\n"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "shards" / "train"


@pytest.mark.parametrize(
    ("limit", "value", "sizes"),
    [("SHARD_ROWS", 3, [3, 3, 1]), ("SHARD_ROWS", 7, [7]), ("SHARD_CHARACTERS", 1, [1] * 7)],
)
def test_rows_come_back_as_written_however_they_are_cut(source_of, folder, monkeypatch, limit, value, sizes):
    monkeypatch.setattr(sharding, limit, value)
    source = source_of(TEXT, skip_invalid=True)
    rows = list(examples(source))
    assert write_shards(source, folder) == digest(rows)
    assert [pq.read_metadata(path).num_rows for path in sorted(folder.iterdir())] == sizes
    assert list(read_shards(folder, SCHEMA.names)) == rows == pq.read_table(folder).to_pylist()
    assert list(read_shards(folder, ["id"])) == [{"id": f"train.{n}"} for n in range(1, 8)]


def test_a_shard_is_written_before_the_next_is_read(source_of, folder, monkeypatch):
    written = []

    def watched(source):
        for row in examples(source):
            written.append(len(list(folder.iterdir())))
            yield row

    monkeypatch.setattr(sharding, "SHARD_ROWS", 3)
    monkeypatch.setattr(sharding, "examples", watched)
    write_shards(source_of(TEXT, skip_invalid=True), folder)
    assert written == [0, 0, 0, 1, 1, 1, 2]


def test_old_shards_do_not_survive_a_rewrite(source_of, folder, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD_ROWS", 1)
    write_shards(source_of(TEXT, skip_invalid=True), folder)
    write_shards(source_of(ENTRY.format(1)), folder)
    assert pq.read_table(folder).num_rows == 1


def test_a_lost_shard_or_wrong_name_is_never_a_shorter_split(source_of, folder, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD_ROWS", 3)
    write_shards(source_of(TEXT, skip_invalid=True), folder)
    with pytest.raises(KeyError, match="no_edges"):
        list(read_shards(folder, ["no_edges"]))
    with pytest.raises(FileNotFoundError):
        list(read_shards(folder.parent, ["id"]))
    (folder / "part-00001.parquet").unlink()
    with pytest.raises(FileNotFoundError):
        list(read_shards(folder, ["id"]))
