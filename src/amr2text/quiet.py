"""Keeps libraries' notices from burying ours, in the processes that we own."""

import os


def quiet_libraries() -> None:
    """Call before `transformers` is imported. The user's own settings of these variables stand."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
