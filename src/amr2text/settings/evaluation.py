"""The `evaluate` section: how outputs are scored, and what they are set beside."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from amr2text.settings.base import Settings, UserPath
from amr2text.settings.graph import BackboneVectors
from amr2text.settings.metrics import ALSO, DEFAULT_PROTOCOL, MetricName, ProtocolName
from amr2text.settings.names import Name
from amr2text.settings.rescoring import AnyParser

FigureName = Literal[
    MetricName,
    "smatch.damonte",
    "smatch.unlabeled",
    "smatch.no_wsd",
    "smatch.concepts",
    "smatch.named_entities",
    "smatch.negations",
    "smatch.reentrancies",
    "smatch.srl",
]
HeldOutSplit = Literal["dev", "test"]

REFERENCES = "references"
"""The name of the row that scores the references themselves."""

_LAYERS = {"roberta-large": 17, "roberta-base": 10}


class BertScoreSettings(BackboneVectors):
    """The encoder whose token states BERTScore compares."""

    backbone: str = Field(default="FacebookAI/roberta-large", min_length=1)
    """A Hugging Face encoder's name, or a folder that holds one."""
    revision: str = "main"
    """A branch, tag or commit of the backbone."""
    layer: int | None = Field(default=None, ge=1)
    """The layer whose states are compared. By default, 17 of roberta-large and 10 of roberta-base."""

    @property
    def chosen_layer(self) -> int:
        return self.layer or _LAYERS.get(self.backbone.removeprefix("FacebookAI/"), 0)

    @model_validator(mode="after")
    def _layer_is_known(self) -> Self:
        if not self.chosen_layer:
            raise ValueError(f"no best layer is known for {self.backbone}. Add `layer`")
        return self


class Published(Settings):
    """Figures from one table. They are shown only beside rows of the same release, split and protocol."""

    source: str = Field(min_length=1)
    """The paper and its table."""
    release: Literal["LDC2015E86", "LDC2016E25", "LDC2017T10", "LDC2020T02"]
    """The corpus that they were measured on."""
    split: HeldOutSplit
    """The split that they were measured on."""
    protocol: ProtocolName
    """How they were measured."""
    figures: dict[str, dict[FigureName, Annotated[float, Field(ge=0, le=100)]]]
    """By the name of a system, of an external output, or `references`; then by metric."""


class EvaluateSettings(Settings):
    """BLEU, chrF, chrF++ and fidelity are always scored. See docs/metrics.md."""

    protocol: ProtocolName = DEFAULT_PROTOCOL
    """How text is prepared for the rows with plain names."""
    also: tuple[ProtocolName, ...] = ALSO
    """More protocols, whose rows get a suffix, as in `bleu/cased`."""
    metrics: tuple[MetricName, ...] = ()
    """The costly metrics to add: `meteor` and `bertscore`."""
    parser: AnyParser | None = None
    """Parses each output and the references back, for Smatch. Best not the parser that rescored."""
    meteor_jar: UserPath | None = None
    """CMU's meteor-1.5.jar, which switches METEOR on. By default, that of the extra `meteor`."""
    bertscore: BertScoreSettings | None = None
    """Another encoder for BERTScore, which switches it on."""
    baseline: str | None = None
    """The system or external output that the others are tested against. By default, the first system."""
    external: dict[Name, Annotated[dict[HeldOutSplit, UserPath], Field(min_length=1)]] = Field(
        default_factory=dict
    )
    """Outputs of other systems, by name and then by split: text files with a line for each graph."""
    published: list[Published] = Field(default_factory=list)
    """Published figures, for the report to show beside ours."""

    @property
    def with_meteor(self) -> bool:
        return "meteor" in self.metrics or self.meteor_jar is not None

    @property
    def encoder(self) -> BertScoreSettings | None:
        """BERTScore's, if that is wanted."""
        return self.bertscore or (BertScoreSettings() if "bertscore" in self.metrics else None)

    def wrong_names(
        self, systems: Iterable[str], running: Iterable[str], splits: list[HeldOutSplit]
    ) -> Iterator[tuple[tuple[str, ...], str]]:
        """Give the place within this section, and the fault, of every name that leads nowhere."""
        if "smatch" in self.metrics and self.parser is None:
            yield ("metrics",), "smatch needs a parser. Add `parser` to this section"
        scored = [*running, *(name for name, files in self.external.items() if files.keys() & splits)]
        if self.baseline not in (None, *scored):
            yield ("baseline",), f"{self.baseline!r} is not scored here. Choose from: {', '.join(scored)}"
        known = [*systems, *self.external, REFERENCES]
        for number, table in enumerate(self.published):
            for name in table.figures:
                if name not in known:
                    place = ("published", str(number), "figures", name)
                    yield place, f"there is no system {name!r}. Choose from: {', '.join(known)}"
