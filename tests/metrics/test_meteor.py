import re
import subprocess

import pytest

from amr2text.errors import UserError
from amr2text.metrics import meteor as module
from amr2text.metrics.meteor import find_jar, meteor
from amr2text.metrics.pooled import sentence_scores

PAIRS = [
    ("The boys were running to the well-known shop.", "The boy runs to the famous store."),
    ("a whole match", "a whole match"),
    ("", "Nothing was said."),
    ("the café ||| is closed for now", "at the moment , the café is shut"),
]


@pytest.mark.slow
@pytest.mark.parametrize("norm", [False, True])
def test_scores_equal_the_jars_own(norm, tmp_path):
    jar, sides = find_jar(None), list(zip(*PAIRS, strict=True))
    for name, sentences in zip("hr", sides, strict=True):
        (tmp_path / name).write_text("\n".join(sentences) + "\n", "utf-8")
    command = [
        "java",
        "-Xmx2G",
        "-Dfile.encoding=UTF-8",
        "-jar",
        jar,
        "h",
        "r",
        "-l",
        "en",
        *["-norm"] * norm,
    ]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    *each, final = (
        100 * float(score) for score in re.findall(r"(?:Segment \d+|Final) score:\s+(\S+)", printed)
    )
    result = meteor(*sides, jar=jar, norm=norm)
    assert result.value == pytest.approx(final, abs=1e-9)
    assert sentence_scores("meteor", result.segments) == pytest.approx(each, abs=1e-9)


@pytest.mark.slow
def test_another_file_is_not_taken_for_the_jar(tmp_path):
    (jar := tmp_path / "other.jar").write_text("not a jar")
    with pytest.raises(UserError, match=r"scored 0 of 1 sentences\. Check that it is METEOR 1\.5"):
        meteor(["a"], ["a"], jar=jar, norm=False)


def test_all_that_is_missing_is_named_at_once(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(module, "find_spec", lambda _: None)
    with pytest.raises(UserError, match=r"(?s)needs Java.*default-jre-headless.*\[meteor\]"):
        find_jar(None)
