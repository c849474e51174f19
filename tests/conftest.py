import functools
import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from amr2text.process import quiet_libraries

quiet_libraries()
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs start out ignoring it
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


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    """Gives the folder of a tiny random backbone, by architecture."""
    from tiny import make_backbone  # imports torch, which most tests do without

    root = tmp_path_factory.mktemp("backbones")
    return functools.cache(lambda architecture: make_backbone(architecture, root / architecture))


@pytest.fixture(scope="session")
def starter_shards(tmp_path_factory):
    """The folders of the starter corpus's training and dev shards."""
    from amr2text.corpus.sharding import write_shards
    from amr2text.corpus.sources import locate

    root = tmp_path_factory.mktemp("shards")
    sources = locate("starter", cache=root, downloads=None, skip_invalid=False)
    for split in ("train", "dev"):
        write_shards(sources[split], root / split)
    return root / "train", root / "dev"


@pytest.fixture(scope="session")
def trained(backbone, starter_shards, tmp_path_factory):
    """Gives the folder of a tiny model that has trained just enough to end its outputs."""
    from tiny import TRAIN, settings_for

    from amr2text.training.train import train

    @functools.cache
    def folder(architecture, task="generate"):
        root = tmp_path_factory.mktemp(architecture)
        loss = {"loss": "conditional"} if architecture in ("gpt2", "llama") else {}
        start = architecture if architecture == "graph" else backbone(architecture)
        settings = settings_for(start, task=task, train=TRAIN | {"epochs": 3, "dev_every": 3}, **loss)
        train(settings, *starter_shards, root, root / "scratch")
        return root / "model"

    return folder
