"""The `corpora` setting: more data for models to train on."""

from amr2text.settings.base import Settings
from amr2text.settings.corpus import Files


class MoreData(Settings):
    graphs: Files
    """PENMAN files with sentences."""
