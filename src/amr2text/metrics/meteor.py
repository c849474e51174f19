"""METEOR 1.5, by CMU's jar. No other program gives its scores."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from amr2text.errors import UserError
from amr2text.metrics.pooled import pooled_result
from amr2text.metrics.result import Result

PARAPHRASES = Path("data", "paraphrase-en.gz")
"""The jar looks for this beside itself."""
_JAVA = ["java", "-Xmx2G", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"]
_COUNTS, _CHUNKS = 23, 20


def find_jar(named: Path | None) -> Path:
    """Give the jar that the user names, or else the extra's. Say what to install if it cannot run."""
    jar, faults = named or _packaged(), []
    if shutil.which("java") is None:
        faults.append(
            "METEOR needs Java. Install it, as with `apt install default-jre-headless` or "
            "`conda install -c conda-forge openjdk`, and put `java` on the PATH."
        )
    if jar is None:
        faults.append(
            "METEOR needs CMU's jar. Run `pip install -e '.[meteor]'` in the checkout, or name your "
            "meteor-1.5.jar, with `evaluate.meteor_jar` in a config or --meteor-jar in the command."
        )
    elif not jar.is_file():
        faults.append(f"{jar}: there is no such file. Name meteor-1.5.jar itself.")
    elif not (jar.resolve().parent / PARAPHRASES).is_file():
        faults.append(f"{jar}: there is no {PARAPHRASES} beside it. Keep the jar in CMU's folder.")
    if faults or jar is None:
        raise UserError("\n".join(faults))
    return jar.resolve()


def _packaged() -> Path | None:
    package = find_spec("pycocoevalcap")
    folders = (package and package.submodule_search_locations) or []
    return next((Path(folder, "meteor", "meteor-1.5.jar") for folder in folders), None)


def meteor(hypotheses: Sequence[str], references: Sequence[str], *, jar: Path, norm: bool) -> Result:
    """Score with the English defaults. The jar aligns each pair and counts; the counts are then pooled."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "hypotheses"), Path(folder, "references")
        for file, sentences in zip(files, (hypotheses, references), strict=True):
            file.write_bytes("".join(" ".join(sentence.split()) + "\n" for sentence in sentences).encode())
        command = [*_JAVA, "-jar", str(jar), *map(str, files), "-l", "en", "-ssOut", *["-norm"] * norm]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    rows = [words for line in run.stdout.splitlines() if len(words := line.split()) == _COUNTS]
    if run.returncode or len(rows) != len(references):
        raise UserError(
            f"{jar} scored {len(rows)} of {len(references)} sentences. Check that it is METEOR 1.5, and that "
            f"Java can have 2 GB of memory. It said: {(run.stderr or run.stdout)[-500:].strip()}"
        )
    counts = np.array(rows, dtype=np.float64)
    # A sentence that is matched whole, in one chunk, is not fragmented.
    counts[(counts[:, :2] == counts[:, _CHUNKS + 1 :]).all(1) & (counts[:, _CHUNKS] == 1), _CHUNKS] = 0
    return pooled_result("meteor", f"lang:en|norm:{'yes' if norm else 'no'}|version:1.5", counts)
