"""Model folders of each released format must open, and write what they wrote. Never regenerate these."""

import json
from pathlib import Path

import pytest

import amr2text

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize(
    "folder", sorted(STORED.glob("format-*/*/")), ids=lambda path: "/".join(path.parts[-2:])
)
def test_a_stored_folder_writes_the_same_sentences(folder):
    expected = json.loads((folder.parent / "expected.json").read_text("utf-8"))[folder.name]
    found = amr2text.load(folder, "cpu").candidates([case["graph"] for case in expected], 1)
    assert [best.sentence for (best,) in found] == [case["sentence"] for case in expected]
    assert [best.log_prob for (best,) in found] == pytest.approx(
        [case["log_prob"] for case in expected], abs=1e-2
    )
