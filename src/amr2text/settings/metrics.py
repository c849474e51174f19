"""The names of protocols and metrics. Every command loads these as it starts, so pydantic stays out."""

from typing import Literal

ProtocolName = Literal["jamr-lowercased", "lowercased", "cased", "gpt-too", "graph-reconstruction", "spring"]
MetricName = Literal["bleu", "chrf", "chrf++", "chrf++.popovic", "flagged", "meteor", "bertscore", "smatch"]
SmatchMethod = Literal["exact", "package"]

DEFAULT_PROTOCOL: ProtocolName = "jamr-lowercased"
ALSO: tuple[ProtocolName, ...] = (DEFAULT_PROTOCOL, "lowercased", "cased")
