"""Where a model's training data comes from, and on what terms."""

from collections.abc import Iterator

from amr2text.settings.corpora import SilverData
from amr2text.settings.corpus import FileCorpus, LdcCorpus
from amr2text.settings.experiment import Experiment
from amr2text.settings.model import OWN_CORPUS

_NAMED = {
    "starter": "amr2text's starter corpus, which is model-written. Licence: MIT.",
    "little-prince": "The Little Prince AMR corpus 3.0 (ISI; Banarescu et al., 2013), its training split. "
    "Licence: openly released, with none stated.",
}


def provenance(experiment: Experiment, model: str) -> list[str]:
    """One line for each corpus that a model or its earlier stages trained on. No line holds a path."""
    return list(dict.fromkeys(_lines(experiment, model)))


def _lines(experiment: Experiment, model: str) -> Iterator[str]:
    settings = experiment.models[model]
    if settings.start:
        yield from _lines(experiment, settings.start)
    for name in settings.weights:
        corpus = experiment.corpus if name == OWN_CORPUS else experiment.corpora[name]
        if isinstance(corpus, str):
            yield _NAMED[corpus]
        elif isinstance(corpus, LdcCorpus):
            yield "An LDC release of AMR. Licence: your agreement with the LDC, which may forbid sharing."
        else:
            what = (
                f"The training split of `{experiment.experiment}`"
                if isinstance(corpus, FileCorpus)
                else f"`{name}`"
            )
            silver = ", as text with a parser's graphs" if isinstance(corpus, SilverData) else ""
            yield f"{what}{silver}. Licence: {corpus.licence or 'not stated in the config'}."
