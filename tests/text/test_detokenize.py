import pytest
from hypothesis import given
from hypothesis import strategies as st

from amr2text.text.detokenize import detokenize
from amr2text.text.jamr import tokenize


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "I can't, won't and shouldn't've gone!",
        '"Why?" she asked. "Because."',
        "He said 'stop' at the girls' door.",
        "\"'Yes,' he wrote.\"",
        "A 25-year-old (or so) paid $5, or 7.5%; see [2].",
        "It runs at 90km/h: fast... too fast?!",
        "The plan -- such as it was -- failed.",
        "It fell to -5 in the U.K. in '98.",
        "The U.S.-led team won :) at last.",
        "Both pre-war and post-war maps exist.",
        "They were singin' and the plank is long.",
        "Fish & chips cost US$120.",
    ],
)
def test_undoes_the_tokeniser(sentence):
    assert detokenize(tokenize(sentence)) == sentence


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ("a well @-@ fed cat - at last", "a well-fed cat - at last"),
        ("1 @/@ 2 of 3 @–@ 4 at 10 @:@ 30", "1/2 of 3–4 at 10:30"),
        ("pre @- and post @-@ war", "pre- and post-war"),
        (
            '[ @<xref rid="B 1"> 1 </xref>@ ] H @<sub> 2 </sub>@ O',
            '[<xref rid="B 1">1</xref>] H<sub>2</sub>O',
        ),
        ("meet @ noon , @jo", "meet @ noon, @jo"),
        ("a <sigh> b", "a <sigh> b"),
    ],
)
def test_alignment_tokens(tokens, expected):
    assert detokenize(tokens) == expected


@given(st.lists(st.sampled_from(["a", "cats", "5", "n't", "'s", "<i>", "</i>", "<", ">", *"\"'-/$(),."])))
def test_only_spaces_change(tokens):
    assert detokenize(" ".join(tokens)).replace(" ", "") == "".join(tokens)
