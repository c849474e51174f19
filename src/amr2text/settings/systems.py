"""A system, and the names by which systems, models and corpora refer to each other."""

from collections.abc import Iterator, Mapping

from amr2text.settings.base import Settings
from amr2text.settings.corpora import MoreData
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.families import AnyModel
from amr2text.settings.rescoring import RescoreSettings

Fault = tuple[tuple[str, ...], str]
"""A place in the config, and what is wrong there."""


class SystemSettings(Settings):
    """A model, a way to decode, and perhaps a way to rescore."""

    model: str
    """The name of one of the config's models."""
    decode: DecodeSettings = DecodeSettings()
    """How candidates are found."""
    rescore: RescoreSettings | None = None
    """How one is chosen. By default, the model's best."""


def wrong_links(
    corpora: Mapping[str, MoreData], models: Mapping[str, AnyModel], systems: Mapping[str, SystemSettings]
) -> Iterator[Fault]:
    """Give every name that does not lead to the right thing."""
    for name, system in systems.items():
        if fault := wrong_model(models, system.model, "generate"):
            yield ("systems", name, "model"), fault
        if system.rescore and system.decode.width == 1:
            yield ("systems", name, "rescore"), "one candidate leaves no choice. Raise `beam` or `samples`"
        parser = system.rescore and system.rescore.parser
        if isinstance(parser, str) and (fault := wrong_model(models, parser, "parse")):
            yield ("systems", name, "rescore", "parser"), fault


def wrong_model(models: Mapping[str, AnyModel], name: str, task: str) -> str | None:
    """Say why a name does not lead to a model for this task."""
    right = [other for other, model in models.items() if model.task == task]
    if name in right:
        return None
    fault = f"{name!r} has another task" if name in models else f"there is no model {name!r}"
    remedy = f"Choose from: {', '.join(right)}" if right else f"Add a model with `task: {task}`"
    return f"{fault}. {remedy}"
