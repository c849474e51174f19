import pytest

from amr2text.text.quotes import without_stray_quotes


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ('"Why?"', "Why?"),
        ('" Why ?', "Why ?"),
        ('Why ? "', "Why ?"),
        ('"Go," he said. "Now."', '"Go," he said. "Now."'),
        ('He said "go"', 'He said "go"'),
        ('He said : " Go', 'He said : " Go'),
        ('The screen has 15"', 'The screen has 15"'),
        ('""', '""'),
    ],
)
def test_only_marks_that_quote_nothing_or_everything_go(given, expected):
    assert without_stray_quotes(given) == expected
