"""A system, and the names by which systems, models and corpora refer to each other."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from amr2text.settings.base import Settings
from amr2text.settings.corpora import MoreData, SilverData
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.families import AnyModel
from amr2text.settings.model import OWN_CORPUS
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
    shuffle: bool = False
    """Put the branches of each dev and test graph in random order first, as a program's graphs have them."""


def wrong_links(
    corpora: Mapping[str, MoreData], models: Mapping[str, AnyModel], systems: Mapping[str, SystemSettings]
) -> Iterator[Fault]:
    """Give every name that does not lead to the right thing."""
    faults = [*_wrong_in_corpora(corpora, models), *_wrong_in_models(corpora, models)]
    yield from faults or _circles(corpora, models)
    for name, system in systems.items():
        if fault := wrong_model(models, system.model, "generate"):
            yield ("systems", name, "model"), fault
        pool = system.rescore.pool if system.rescore else []
        for fault in filter(None, (wrong_model(models, other, "generate") for other in pool)):
            yield ("systems", name, "rescore", "pool"), fault
        if system.rescore and system.decode.width == 1 and not pool:
            yield ("systems", name, "rescore"), "one candidate leaves no choice. Raise `beam` or `samples`"
        parser = system.rescore and system.rescore.parser
        if isinstance(parser, str) and (fault := wrong_model(models, parser, "parse")):
            yield ("systems", name, "rescore", "parser"), fault


def _wrong_in_corpora(corpora: Mapping[str, MoreData], models: Mapping[str, AnyModel]) -> Iterator[Fault]:
    for name, corpus in corpora.items():
        if name == OWN_CORPUS:
            yield (
                ("corpora", name),
                "in `mix`, this name means the corpus's own training split. Choose another",
            )
        for setting, model, task in _makers(corpus):
            if fault := wrong_model(models, model, task):
                yield ("corpora", name, setting), fault


def _makers(corpus: MoreData) -> list[tuple[str, str, str]]:
    """The models that make a silver corpus, each with its setting and task."""
    if not isinstance(corpus, SilverData):
        return []
    named = ("parser", corpus.parser, "parse"), ("generator", corpus.generator, "generate")
    return [(setting, model, task) for setting, model, task in named if isinstance(model, str)]


def _wrong_in_models(corpora: Mapping[str, MoreData], models: Mapping[str, AnyModel]) -> Iterator[Fault]:
    for name, model in models.items():
        for corpus in model.mix.keys() - {OWN_CORPUS, *corpora}:
            known = ", ".join([OWN_CORPUS, *corpora])
            yield ("models", name, "mix", corpus), f"`corpora` has no such name. Choose from: {known}"
        if model.start is None:
            continue
        if (earlier := models.get(model.start)) is None:
            yield ("models", name, "start"), f"there is no such model. Choose from: {', '.join(models)}"
        elif other := [key for key in model.inherited if getattr(earlier, key, None) != getattr(model, key)]:
            yield ("models", name, "start"), f"{model.start!r} has another `{other[0]}`. Give both the same"


def _circles(corpora: Mapping[str, MoreData], models: Mapping[str, AnyModel]) -> Iterator[Fault]:
    needed = {name: [model.start] if model.start else [] for name, model in models.items()}
    for name, model in models.items():
        for corpus in model.weights.keys() - {OWN_CORPUS}:
            needed[name] += [maker for _, maker, _ in _makers(corpora[corpus])]
    try:
        TopologicalSorter(needed).prepare()
    except CycleError as error:
        circle = error.args[1]
        fault = f"it needs itself, through `start` or silver data ({' -> '.join(circle)}). Break the circle"
        yield ("models", circle[0]), fault


def wrong_model(models: Mapping[str, AnyModel], name: str, task: str) -> str | None:
    """Say why a name does not lead to a model for this task."""
    right = [other for other, model in models.items() if model.does(task)]
    if name in right:
        return None
    fault = f"{name!r} has another task" if name in models else f"there is no model {name!r}"
    remedy = f"Choose from: {', '.join(right)}" if right else f"Add a model with `task: {task}`"
    if task == "parse" and "/" in name:
        remedy = f"For a folder, write {{folder: {name}}}"
    return f"{fault}. {remedy}"
