from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amr2text.text.markup import clean


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("The <i>owl</i>'s nest", "The owl's nest"),
        ("<I>Loud</I> and <B>clear", "Loud and clear"),
        ("See <a href=\"http://x.org/?a=1&amp;b>2\" rel='x'>this</a>.", "See this."),
        ('[<xref ref-type="bibr" rid="B1">1</xref>]', "[1]"),
        ("H<sub>2</sub>O", "H2O"),
        ("10<sup>6</sup> cells on the 4<sup>th</sup>", "10^6 cells on the 4th"),
        ("one<br/>two<br>three<p>four</p>five", "one two three four five"),
        ("<gene>abc</gene> <graphic />here", "abc here"),
        ("opened in an earlier sentence</gene>.", "opened in an earlier sentence."),
        ("<i>n </i>< 5", "n < 5"),
        ("&quot;R&amp;D&quot; caf&eacute; &#65;&#x42;", '"R&D" café AB'),
        ("&lt;i&gt;shown&lt;/i&gt;", "<i>shown</i>"),
        ("&amp;lt;", "&lt;"),
        ("it\x92s", "it’s"),
        (" a\x85b\u2028c\td\xa0e&nbsp;f&#10;g ", "a b c d e f g"),
    ],
)
def test_markup_goes(raw, expected):
    assert clean(raw) == expected


@pytest.mark.parametrize(
    "text",
    [
        "p < 0.05 and x > 2",
        "if a<b and c>d",
        "<5% of owls had >3 eggs",
        "I <3 you >_<",
        "Oh well <sigh>",
        "Use std::vector<int> now",
        "Mail <jo@example.org> or see <http://example.org/a>",
        "AT&T; Q&A; fish &chips",
        "example.org/?a=1&copy=2&notes;",
        "Łąkowo’s ½ “m²” – β",
    ],
)
def test_what_only_resembles_markup_stays(text):
    assert clean(text) == text


@given(st.lists(st.tuples(st.sampled_from(["i", "sub", "gene"]), st.text("ab <>&;/='\"#1", max_size=12))))
def test_equals_an_xml_parser_on_well_formed_text(elements):
    xml = "".join(f"<{name}>{escape(text)}</{name}>{escape(text)}" for name, text in elements)
    assert clean(xml) == " ".join("".join(ElementTree.fromstring(f"<s>{xml}</s>").itertext()).split())


@given(st.lists(st.one_of(st.text(max_size=3), st.integers(0, 9_999_999).map("&#{};".format))).map("".join))
def test_result_is_one_line_that_can_be_saved(text):
    assert len(clean(text).encode().decode().splitlines()) <= 1
