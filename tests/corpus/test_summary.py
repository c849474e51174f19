import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from amr2text.corpus.sharding import write_shards
from amr2text.corpus.summary import distribution, summarise

RAIN = "# ::snt It rains.\n(r / rain-01)\n\n"
CAT = "# ::snt The cat is not here.\n(c / cat :polarity - :location (h / here))\n\n"


@pytest.fixture
def summary_of(tmp_path):
    def build(sources):
        for source in sources:
            write_shards(source, tmp_path / source.split)
        return summarise({source.split: tmp_path / source.split for source in sources})

    return build


def test_counts_lengths_and_overlap(source_of, summary_of):
    summary = summary_of(
        [
            source_of(CAT.replace("cat is", "dog is") + RAIN + RAIN, "test"),
            source_of(RAIN + "(a / alone)\n\n" + CAT + RAIN, "train", skip_invalid=True),
            source_of("(a / alone)\n\n" + CAT.replace("here.", "HERE ."), "dev", skip_invalid=True),
        ]
    )
    assert json.loads(json.dumps(summary)) == summary
    train = summary["splits"]["train"]
    assert (summary["release"], train["graphs"], train["expected"], train["skipped"]) == (None, 4, None, 1)
    assert "train.txt:4: graph train.2" in train["errors"][0]
    assert train["nodes"]["histogram"] == [[1, 2], [2, 1]]
    assert train["words"]["histogram"] == [[3, 2], [6, 1]]
    assert [(pair["split"], pair["also_in"], pair["count"]) for pair in summary["overlap"]] == [
        ("dev", "train", 1),
        ("test", "train", 2),
        ("test", "dev", 0),
    ]
    assert summary["overlap"][0]["sentences"] == [
        {"sentence": "The cat is not HERE .", "id": "dev.2", "same_as": "train.3"}
    ]
    assert summary["warnings"] == ["train: 1 of 4 graphs were skipped.", "dev: 1 of 2 graphs were skipped."]


def test_counts_are_compared_with_the_releases(source_of, summary_of):
    summary = summary_of(
        [
            source_of(RAIN, "train", release="LDC2020T02", expected=1),
            source_of(CAT, "dev", release="LDC2020T02", expected=1722),
        ]
    )
    assert (summary["release"], summary["splits"]["dev"]["expected"]) == ("LDC2020T02", 1722)
    [warning] = summary["warnings"]
    assert warning.startswith("dev: found 1 graphs, but LDC2020T02 is documented to have 1,722.")


@given(st.lists(st.integers(1, 50), min_size=1, max_size=200))
def test_distribution_equals_numpy(lengths):
    summary = distribution(Counter(lengths))
    expected = np.percentile(lengths, [0, 50, 90, 99, 100], method="inverted_cdf").tolist()
    assert [summary[key] for key in ("min", "median", "p90", "p99", "max")] == expected
    assert summary["mean"] == pytest.approx(np.mean(lengths), abs=0.0051)


@pytest.mark.data
def test_little_prince(located, data, summary_of):
    summary = summary_of(located("little-prince", downloads=data / "little-prince").values())
    assert [split["graphs"] for split in summary["splits"].values()] == [1274, 145, 143]
    assert [pair["count"] for pair in summary["overlap"] if pair["also_in"] == "train"] == [3, 3]
