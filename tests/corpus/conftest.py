import pytest

from amr2text.corpus.sources import Source, locate


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "store" / "corpora"


@pytest.fixture
def located(cache):
    """Locate a corpus with the default settings."""
    return lambda corpus, downloads=None: locate(corpus, cache=cache, downloads=downloads, skip_invalid=False)


@pytest.fixture
def source_of(tmp_path):
    """Save a text as the one file of a split."""

    def save(text, split="train", **settings):
        path = tmp_path / f"{split}.txt"
        path.write_bytes(text.encode())
        return Source(split=split, files=[path], **settings)

    return save
