import hashlib

from hypothesis import example, given
from hypothesis import strategies as st

from amr2text.corpus.digest import digest

columns = st.lists(st.none() | st.integers(0, 1) | st.text('a1"\n', max_size=2), min_size=1, max_size=3)


def test_known_value():
    assert digest([{"id": "é", "n": 1}, {"id": "b", "n": None}]) == {
        "id": hashlib.sha256(b'"\\u00e9"\n"b"\n').hexdigest(),
        "n": hashlib.sha256(b"1\nnull\n").hexdigest(),
    }


@given(columns, columns)
@example(["a", "b"], ["b", "a"])
@example(["a\nb"], ["a", "b"])
@example([None], ["null"])
@example([1], ["1"])
def test_digests_are_equal_only_for_equal_columns(left, right):
    digests = digest({"x": value} for value in left), digest({"x": value} for value in right)
    assert (digests[0] == digests[1]) == (left == right)
