import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.data
def test_few_false_alarms_and_many_catches_on_dev(data):
    command = [sys.executable, "-m", "benchmarks.fidelity", data, "--split", "dev"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True)
    as_written = run.stdout.split("\n\n")[0]
    pooled = {
        row: float(share) for row, share in re.findall(r"\| ([a-z ]+) \|.* ([\d.]+)% \S+ \|", as_written)
    }
    assert pooled["false alarms"] < 5
    for corruption in (
        "negation removed",
        "negation inserted",
        "name swapped",
        "digit changed",
        "name dropped",
    ):
        assert pooled[corruption] > 90
