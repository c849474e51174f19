import itertools
from pathlib import Path

import pytest

from amr2text.corpus.sources import Source, locate
from amr2text.errors import UserError
from amr2text.settings.corpus import SPLITS, FileCorpus


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "parts"))
    (tmp_path / "parts").mkdir()
    for name in ["parts/b.txt", "parts/a.txt", "parts/._a.txt", "dev [é 1].txt", "~test.txt"]:
        (tmp_path / name).touch()


def corpus_with(train):
    return FileCorpus(train=train, dev="dev [é 1].txt", test="~test.txt")


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (["parts/b.txt", "parts/a.txt"], ["parts/b.txt", "parts/a.txt"]),
        ("parts/*.txt", ["parts/a.txt", "parts/b.txt"]),
        (["parts/b.txt", "parts/*.txt"], ["parts/b.txt", "parts/a.txt"]),
        ("**/a.txt", ["parts/a.txt"]),
        ("~/b.txt", ["parts/b.txt"]),
        ("dev [é 1].txt", ["dev [é 1].txt"]),
    ],
)
def test_paths_become_absolute_files_in_order(located, tmp_path, given, names):
    assert located(corpus_with(given))["train"].files == [tmp_path / name for name in names]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["parts/a.txt", "lost.txt"], r"corpus.train: there is no file /.*/lost.txt"),
        ("parts/*.amr", "there is no file"),
        ("parts/a.txt/b", "there is no file"),
        ("parts", r"is a folder. Name its files, as in parts/\*.txt"),
    ],
)
def test_what_is_not_a_file_is_named(located, given, message):
    with pytest.raises(UserError, match=message):
        located(corpus_with(given))


def test_a_source_carries_the_settings_through_json(cache):
    sources = locate(corpus_with("parts/a.txt"), cache=cache, downloads=None, skip_invalid=True)
    assert tuple(sources) == SPLITS
    for split, source in sources.items():
        assert (source.split, source.skip_invalid) == (split, True)
        assert Source.model_validate_json(source.model_dump_json()) == source


def test_the_starter_corpus_needs_neither_cache_nor_downloads(located, cache):
    sources = located("starter", downloads=Path("absent"))
    assert [source.files[0].parts[-2:] for source in sources.values()] == [
        ("starter", f"{split}.txt") for split in SPLITS
    ]
    assert not cache.exists()


@pytest.mark.parametrize(("split", "other"), list(itertools.permutations(SPLITS, 2)))
def test_a_pattern_may_not_take_in_another_splits_file(located, split, other):
    for name in SPLITS:
        Path(f"{name}{'.x' * (name in (split, other))}").touch()
    files = {name: name for name in SPLITS} | {other: f"{other}.x", split: "*.x"}
    with pytest.raises(UserError, match=rf"corpus\.{split} also matches .*, a {other} file"):
        located(FileCorpus(**files))


def test_a_variable_is_expanded_or_named(monkeypatch):
    monkeypatch.setenv("SET", "/data")
    monkeypatch.delenv("UNSET", raising=False)
    assert corpus_with("$SET/a").train == [Path("/data/a")]
    with pytest.raises(ValueError, match="UNSET is not set"):
        corpus_with("$UNSET/a")
