"""A model folder's README.md: its data, settings and scores, and the data's licence."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any

import yaml

from amr2text.evaluation.table import Row

_SHOWN = ("bleu", "chrf++", "meteor", "bertscore", "smatch")


def model_card(
    name: str,
    settings: Mapping[str, Any],
    data: Sequence[str],
    trained: Mapping[str, Any],
    rows: Sequence[Row],
) -> Iterator[str]:
    """Give its lines, from the manifest's settings, the training's outcome and its systems' scores."""
    task = {"generate": "AMR to English", "parse": "English to AMR", "both": "AMR to English, and back"}
    command = "parse FOLDER sentences.txt" if settings["task"] == "parse" else "generate FOLDER graphs.amr"
    yield f"---\nlanguage: en\ntags: [amr2text, amr]\n---\n\n# {name}\n"
    yield f"{task[settings['task']]}, with {trained['parameters']:,} parameters: `amr2text {command}`\n"
    yield f"## Data and licence\n\nIt was trained on {trained['pairs']:,} pairs, from:\n"
    yield from (f"- {line}" for line in data)
    if "backbone" in settings:
        yield "\nThe terms of the backbone, of its data and of any silver data's parser apply too."
        yield "The backbone may have met the text in pre-training."
    kept = ", ".join(f"{key[4:]} {value}" for key, value in trained["kept"].items() if key.startswith("dev_"))
    yield f"\n## Scores\n\nOn dev with greedy decoding, at epoch {trained['kept']['epoch']}: {kept}.\n"
    if shown := [row for row in rows if row.metric in _SHOWN]:
        yield "| System | Split | Metric | Score | Signature |\n|---|---|---|---|---|"
        for row in shown:
            signature = row.signature.replace("|", r"\|")
            yield f"| {row.system} | {row.split} | {row.metric} | {row.value:.1f} | `{signature}` |"
    written = yaml.safe_dump(_without_paths(settings), sort_keys=False, default_flow_style=None)
    yield f"\n## Settings\n\n```yaml\n{written}```"


def _without_paths(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_paths(item) for key, item in value.items()}
    return PurePath(value).name if isinstance(value, str) and PurePath(value).is_absolute() else value
