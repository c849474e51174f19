import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cases():
    """Small model-written inputs, each standing for a kind of fault."""
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def data():
    """The open corpora, for tests marked `data`."""
    folder = Path(os.environ.get("AMR2TEXT_DATA", Path(__file__).parents[2] / "shared" / "data"))
    assert folder.is_dir(), f"{folder} does not exist: set AMR2TEXT_DATA to the folder of open corpora"
    return folder.resolve()
