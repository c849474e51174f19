import pytest
from hypothesis import given
from hypothesis import strategies as st

from amr2text.amr.reader import read
from amr2text.text.jamr import tokenize
from amr2text.text.repeats import _overlaps, trim_repeats
from amr2text.text.sentence import sentence_of


@pytest.mark.parametrize(
    ("looping", "expected"),
    [
        ("It is cold cold cold cold", "It is cold"),
        ("It is cold, cold, cold, cold, cold.", "It is cold."),
        ("It is cold, cold, cold, cold, cold,", "It is cold"),
        ("We ran to the hill to the hill to the hill.", "We ran to the hill."),
        ("We ran to the hill to the hill to the hill to the", "We ran to the hill"),
        ("We ran to the hill to the hill to the hill to the hi", "We ran to the hill"),
        ("I saw the fox and the fox and the fox and the fox.", "I saw the fox."),
        ("The old mill burned down. The old mill burned down.", "The old mill burned down."),
        ("The cat sat. A dog sat. A dog sat. A dog sat. A d", "The cat sat. A dog sat."),
        ("The fox ran the fox ran the fox ran", "The fox ran"),
        ("he left . he left . he left . he", "he left ."),
        ("we ran to it to it to it .", "we ran to it ."),
        ('He said "go on go on go on."', 'He said "go on."'),
        ('He said "go on go on go on"', 'He said "go on"'),
        ("It ended" + " ." * 40, "It ended ."),
    ],
)
def test_a_trailing_loop_is_collapsed(looping, expected):
    assert trim_repeats(looping) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "...",
        "No, no, no!",
        "Come on, come on.",
        "I don't know. I don't know.",
        "It is very very very very very cold.",
        "It costs 1,000,000,000,000,000",
        "Wait....",
        "hahahahahaha",
        "The cat saw the dog, the dog saw the cat, and the cat saw the dog.",
    ],
)
def test_ordinary_repetition_stays(sentence):
    assert trim_repeats(sentence) == sentence


@given(
    st.lists(st.sampled_from(["red", "hen", "saw", "ten", "oak"]), min_size=1, unique=True),
    st.integers(0, 30),
)
def test_one_copy_is_left_wherever_the_loop_was_cut(phrase, extra):
    copy = " " + " ".join(phrase)
    assert trim_repeats(f"Then{copy * 4}{(copy * 10)[:extra]}") == f"Then{copy}"


@given(st.lists(st.sampled_from(["a", "ab", "and", ".", ",", '"'])).map(" ".join))
def test_the_beginning_is_always_kept(sentence):
    assert trim_repeats(sentence).split()[:1] == sentence.split()[:1]


@given(st.lists(st.sampled_from("ab")))
def test_overlaps_equal_brute_force(units):
    expected = [
        max(n for n in range(len(units) - shift + 1) if units[:n] == units[shift : shift + n])
        for shift in range(1, len(units))
    ]
    assert _overlaps(units)[1:] == expected


@pytest.mark.data
def test_no_sentence_of_the_corpora_changes(data):
    sentences = {sentence_of(entry) for path in data.glob("*/*.txt") for entry in read(path)}
    assert len(sentences) > 5000
    assert [s for s in sentences | set(map(tokenize, sentences)) if trim_repeats(s) != s] == []


@pytest.mark.parametrize(
    "sentence", ["It costs 1 000 000 000 000.", "He won 6-4, 6-4, 6-4.", "See a.org/0/0/0/0"]
)
def test_numbers_may_repeat(sentence):
    assert trim_repeats(sentence) == sentence
