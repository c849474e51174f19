from pathlib import Path

import pytest
from pydantic import ValidationError

from amr2text.settings.base import Settings
from amr2text.settings.corpus import Corpus, FileCorpus, LdcCorpus


class Config(Settings):
    corpus: Corpus


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("starter", "starter"),
        ("little-prince", "little-prince"),
        ({"ldc": "amr.tgz"}, LdcCorpus(ldc=Path("amr.tgz"), alignments=False)),
        (
            {"train": ["a", "b"], "dev": "c", "test": Path("d")},
            FileCorpus(train=[Path("a"), Path("b")], dev=[Path("c")], test=[Path("d")]),
        ),
    ],
)
def test_each_kind_is_read_and_survives_json(written, meant):
    config = Config(corpus=written)
    assert config.corpus == meant
    assert Config.model_validate_json(config.model_dump_json()) == config


@pytest.mark.parametrize(
    ("written", "key", "message"),
    [
        ("little_prince", (), "'little_prince' is not a corpus. Write starter, little-prince, {ldc: PATH}"),
        (["a.txt"], (), "is not a corpus"),
        (None, (), "is not a corpus"),
        ({"LDC": "amr.tgz"}, (), "is not a corpus"),
        ({"ldc": "amr.tgz", "alignment": True}, ("alignment",), "Extra inputs"),
        ({"ldc": ""}, ("ldc",), "should be a path"),
        ({"ldc": None}, ("ldc",), "should be a path"),
        ({"train": "a", "dev": "b"}, ("test",), "required"),
        ({"train": [], "dev": "b", "test": "c"}, ("train",), "at least one file"),
        ({"train": ["a", None], "dev": "b", "test": "c"}, ("train", 1), "should be a path"),
    ],
)
def test_a_mistake_gets_one_message_at_its_key(written, key, message):
    with pytest.raises(ValidationError) as caught:
        Config(corpus=written)
    [error] = caught.value.errors()
    assert error["loc"] == ("corpus", *key)
    assert message in error["msg"]
