import pytest
from hypothesis import given
from hypothesis import strategies as st

from amr2text.text.jamr import LONGEST_CHUNK, tokenize


def agreement(path):
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")]
    return sum(tokenize(raw) == tokens for raw, tokens in rows) / len(rows)


def test_agrees_with_jamr_on_the_cases(cases):
    assert agreement(cases / "jamr-tokens.tsv") >= 0.99


@pytest.mark.data
def test_agrees_with_jamr_on_the_corpora(data):
    assert agreement(data / "jamr-tokens.tsv") >= 0.999


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("", ""),
        (" \t\x85 ", ""),
        ("-LSB-a-RSB- &amp; b&#45;c", "[ a ] & b -- c"),
        ("``Go’’ — «now»…", '" Go " -- " now " ...'),
        ("£40 for a B52, not p21", "GBP 40 for a B 52 , not p21"),
        ("gon na be 11: 45", "gonna be 11:45"),
        ("1914-1918 3/4 -2.5 9,876.5", "1914-1918 3/4 -2.5 9,876.5"),
        ("www.a.net/b-c, #owls, @jo!", "www.a.net/b-c , #owls , @jo !"),
        ("el-Amin's e-book", "el-Amin 's e-book"),
        ("I like the sun.", "I like the sun."),
        ("Capt. Roe likes the moon.", "Capt . Roe likes the moon ."),
        ("She CAN'T, they'd say.", "She CA N'T , they 'd say ."),
        ("she isn ' t", "she is n't"),
        ("a_b 5€ a/b a~b 3%", "a_b 5€ a / b a ~ b 3 %"),
        ("red,blue 1,23x B&B salt&pepper", "red , blue 1 , 23x B&B salt & pepper"),
        ("The U.K. lent 4.5bn", "The U.K. lent 4. 5bn"),
        ("al - Rashid", "al-Rashid"),
        ("12. We were 12.", "12. We were 12 ."),
    ],
)
def test_each_described_rule(raw, expected):
    assert tokenize(raw) == expected


@given(st.text("abnst019 .,'\"!?()-/:;@#$%^~+=<>|_\\", max_size=40))
def test_only_spaces_change_in_plain_text(text):
    tokens = tokenize(text)
    assert tokens.replace(" ", "") == text.replace("''", '"').replace(" ", "")
    assert tokens == " ".join(tokens.split())


@given(st.text())
def test_any_text_gives_one_line(text):
    assert len(tokenize(text).splitlines()) <= 1


@pytest.mark.parametrize(("unit", "tokens"), [("ab.", "ab ."), ("!?", "! ?"), ("(x", "( x")])
def test_a_huge_chunk_is_cut_at_punctuation(unit, tokens):
    assert tokenize(unit * 30_000) == " ".join([tokens] * 30_000)


def test_a_long_address_stays_whole():
    address = "https://example.org/" + "a-b/" * LONGEST_CHUNK
    assert tokenize(f"{address}.") == f"{address} ."


def test_accents_compose_all_along_a_long_line():
    assert tokenize("cafe\u0301s " * 1000) == " ".join(["cafés"] * 1000)
