import pytest
from hypothesis import given
from hypothesis import strategies as st

from amr2text.text.detokenize import detokenize
from amr2text.text.marked import mark


@pytest.mark.parametrize(
    "tokens",
    [
        "At 10 @:@ 30 , Dr. Lee 's x @-@ ray wo n't work !",
        'He said : " see www.example.org/a-b " .',
        'H @<sub> 2 </sub>@ O is in <a href="x y"> it </a>@ .',
        "AT&T paid $ 1,200.50 ( 5 % ) to o'clock ...",
    ],
)
def test_marking_undoes_detokenising(tokens):
    assert mark(detokenize(tokens)) == tokens
    assert mark(tokens) == tokens


@given(st.text("ab1 .,-/:'nt<>\"é"))
def test_only_spaces_and_marks_are_added(sentence):
    assert mark(sentence).replace("@", "").replace(" ", "") == sentence.replace(" ", "")
