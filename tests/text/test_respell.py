import pytest
from hypothesis import given
from hypothesis import strategies as st

from amr2text.text.respell import respell, restorer


def in_ascii(text):
    return respell(text, str.isascii)


@given(st.text().map(lambda text: " ".join(text.split())))
def test_a_respelled_text_has_only_known_characters(text):
    assert in_ascii(text).isascii()
    assert in_ascii(text) == text or not text.isascii()


@given(st.text(st.characters(categories=["Lu", "Ll", "Lo"]), min_size=1, max_size=8))
def test_a_copied_name_comes_back_exactly(name):
    restore = restorer(f'(1 / 2 :3 "{name}")', in_ascii)
    assert restore(f"7 {in_ascii(name)}, 8") == f"7 {name}, 8"


@pytest.mark.parametrize(
    ("given", "output", "expected"),
    [
        ('"α" "Åre"', "A alpha is a Are, as we are", "A α is a Åre, as we are"),
        ('"陕西" "山西"', "ShanXi borders ShanXi", "ShanXi borders ShanXi"),
        ('"thế"', "It is the name of the paper", "It is the name of the paper"),
        ('"Mỹ"', '"My God," said My', '"My God," said Mỹ'),
        ('"β-catenin"', "Beta-catenin binds beta-catenin.", "β-catenin binds β-catenin."),
        ('"Zoë" "Zoe"', "Zoe", "Zoe"),
        ('"Tō"', "He went to school.", "He went to school."),
        ('"Hồ" "Thế" "Ân"', "The man saw Ho The An. The end.", "The man saw Hồ Thế Ân. The end."),
        ('"Tō"', "To left.", "Tō left."),
        ('"Łódź"', "Lodz is Lodz", "Łódź is Łódź"),
        ("“García's” at − 20 < 5", '"Garcia" - less', '"García" - less'),
    ],
)
def test_a_stand_in_takes_no_other_word(given, output, expected):
    assert restorer(given, in_ascii)(output) == expected


def test_an_escaped_quote_stays_a_quote_without_a_backslash():
    assert respell(r'"The \"Elm\" Inn"', lambda character: character != "\\") == "\"The 'Elm' Inn\""


@pytest.mark.parametrize(("name", "expected"), [("Jose\u0301", "Jose"), ("दिल्ली", "dilli")])
def test_marks_go_with_their_letters(name, expected):
    assert in_ascii(name) == expected
