import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amr2text.amr.reader import decode, read
from amr2text.metrics.fidelity.check import flags
from amr2text.text.jamr import tokenize


def named(name, kind="country", variable="c"):
    ops = " ".join(f':op{number} "{word}"' for number, word in enumerate(name.split(), 1))
    return f"({variable} / {kind} :name ({variable}2 / name {ops}))"


def said(graph, sentence):
    return [str(flag) for flag in flags(decode(graph), [sentence])[0]]


def forms_of(sentence):
    return [sentence, sentence.lower(), tokenize(sentence), tokenize(sentence).lower()]


STAY = "(s / stay-01 :ARG1 (h / he))"
NOT_STAY = "(s / stay-01 :polarity - :ARG1 (h / he))"
NOT_POSSIBLE = "(p / possible-01 :polarity - :ARG1 (r / read-01 :ARG1 (i / it)))"
NEITHER = "(a / and :op1 (e / eat-01 :polarity -) :op2 (d / drink-01 :polarity -))"
DATE = "(d / date-entity :year 2008 :month 4 :day 12)"
FIGURE = "(s / stay-01 :ARG1 (h / he) :ARG1-of (d / describe-01 :ARG0 (f / figure :mod 3)))"
KINASES = f"(a / and :op1 {named('ERK1', 'enzyme', 'e')} :op2 {named('ERK2', 'enzyme', 'f')})"


def troops(count):
    return f"(t / troop :quant {count})"


FAITHFUL = [
    *((NOT_STAY, f"He {words}.") for words in ("didn't stay", "won’t stay", "never stays", "doesnt stay")),
    *((NOT_STAY, f"He {words}.") for words in ("cannot stay", "left without staying", "failed to stay")),
    (NOT_STAY, "Unless he stays."),
    (NOT_STAY, "Nobody stays."),
    (NOT_POSSIBLE, "It is illegible."),
    (NOT_POSSIBLE, "It is impossible to read."),
    (NEITHER, "Never eat or drink."),
    (NEITHER, "Neither eat nor drink."),
    ("(h / happy-01 :polarity -)", "Unhappily."),
    ("(h / harm-01 :polarity -)", "Harmless."),
    ("(n / nuclear :polarity -)", "Non-nuclear."),
    ("(u / unemployment)", "Unemployment."),
    ("(s / see-01 :ARG1 (n / nothing))", "I don't see anything."),
    ("(d / dislike-01)", "I do not like it."),
    (STAY, "No, he stays."),
    (STAY, "He stays, doesn't he?"),
    (STAY, "He not only stays."),
    (STAY, "He stays, whether or not."),
    (named("Doctors Without Borders", "organization"), "Doctors Without Borders"),
    *((named(name), f"The {word} envoy") for name, word in [("Iran", "Iranian"), ("Netherlands", "Dutch")]),
    *((named(name), f"The {word} envoy") for name, word in [("Italy", "Italian"), ("Oman", "Omani")]),
    (named("North Korea"), "The North Koreans"),
    (named("United States"), "The U.S. envoy"),
    (named("United States"), "America's envoy"),
    (named("European Union"), "The EU"),
    (named("Islam", "religious-group"), "Muslims"),
    (
        f"(a / and :op1 {named('North Korea')} :op2 {named('South Korea', variable='d')})",
        "North and South Korea",
    ),
    (named("TGF-β1", "protein"), "TGF-beta 1"),
    (named("H5N1", "virus"), "The H5N1 virus"),
    (KINASES, "We saw pERK1/2."),
    (
        '(a / and :op1 (f / figure :mod "3A") :op2 (g / figure :mod "3B") :op3 (h / figure :mod "3C"))',
        "Figures 3A-C",
    ),
    ("(o / officer :mod (e / executive) :mod (c / chief))", "Where the CEO was"),
    *((troops(2_500_000), f"{words} troops") for words in ("2.5 million", "2,500,000", "2.5m", "2500000")),
    *((troops(2_500_000), f"{words} million troops") for words in ("Two and a half", "two point five")),
    (troops(1_100_000), "1.1 million troops"),
    (troops(500_000), "Half a million troops"),
    (troops(24), "Two dozen troops"),
    (troops(2), "Both troops"),
    (troops('"2/3"'), "Two thirds of the troops"),
    (troops(0.75), "Three quarters of the troops"),
    (troops("(m / multiple :op1 1000)"), "Thousands of troops"),
    (troops("(b / between :op1 3000000 :op2 4000000)"), "3 to 4 million troops"),
    ("(a / and :op1 100 :op2 101)", "[100,101]"),
    ("(o / ordinal-entity :value 21)", "The 21st"),
    ("(o / ordinal-entity :value 21)", "The twenty-first"),
    ("(o / ordinal-entity :value 14)", "The XIV"),
    ("(o / ordinal-entity :value -1)", "The last one"),
    ("(t / temporal-quantity :quant 1 :unit (y / year))", "A year"),
    ("(t / temporal-quantity :quant 30 :unit (s / second))", "A thirty-second wait"),
    *((DATE, words) for words in ("April 12, 2008", "12th Apr. 2008", "2008-04-12", "4/12/08", "080412")),
    ("(d / date-entity :year 1984)", "In nineteen eighty-four"),
    *(("(d / date-entity :decade 1990)", words) for words in ("The 1990s", "The '90s", "The nineties")),
    *(('(d / date-entity :time "19:40")', words) for words in ("7:40 pm", "19:40", "Twenty to eight")),
    ('(d / date-entity :time "12:00")', "At noon"),
    (STAY, "He may stay."),
    (named("Ada Okafor", "person"), "Okafor came."),
    (named("colon cancer", "disease"), "Colorectal tumours"),
    (named("small interfering RNA", "molecule"), "The siRNA"),
    (named("serine", "amino-acid"), "The pS site"),
    (KINASES, "We saw ERK1 and ERK2 by PCR."),
    (FIGURE, "He stays."),
    *((STAY, words) for words in ("He stays (Okafor, 2008).", "He stays [12, 13].", "He stays, in Table 2.")),
    *((STAY, words) for words in ("2. He stays.", "So 2) he stays.")),
]

UNFAITHFUL = [
    (NOT_STAY, "He stays.", ["lost negation: stay-01"]),
    (NOT_STAY, "He indeed stays under it.", ["lost negation: stay-01"]),
    (NOT_POSSIBLE, "It is legible.", ["lost negation: possible-01"]),
    (NEITHER, "Do not eat, and drink.", ["lost negation: eat-01 or drink-01"]),
    ("(s / see-01 :ARG1 (n / nothing))", "I see something.", ["lost negation: nothing"]),
    (STAY, "He doesn't stay.", ["added negation: not"]),
    (STAY, "Why does he never stay?", ["added negation: never"]),
    ("(h / happy-01)", "He is unhappy.", ["added negation: unhappy"]),
    ("(h / happy-01 :polarity -)", "He is not unhappy.", ["added negation: not"]),
    (named("Iran"), "The Iraqi envoy", ["missing name: Iran", "invented name: Iraqi"]),
    (named("Austria"), "From Australia", ["missing name: Austria", "invented name: Australia"]),
    (named("India"), "Indiana", ["missing name: India"]),
    (named("Ada Okafor", "person"), "A friend came.", ["missing name: Ada Okafor"]),
    (named("North Korea"), "South Korea", ["missing name: North Korea"]),
    (named("Germany"), "We go there.", ["missing name: Germany"]),
    (named("B-Raf", "enzyme"), "We saw C-Raf.", ["missing name: B-Raf"]),
    (KINASES, "We saw it.", ["missing name: ERK1", "missing name: ERK2"]),
    (KINASES, "We saw ERK1, ERK2 and p53.", ["invented name: p53"]),
    (KINASES, "ERK1 binds ERK2, and ERK7 too.", ["invented number: 7"]),
    (FIGURE, "He stays (Figure 4).", ["missing number: 3", "invented number: 4"]),
    (KINASES, "We saw ERK1/3.", ["missing name: ERK2", "invented number: 3"]),
    (troops(2_500_000), "2.5 billion troops", ["missing number: 2500000", "invented number: 2.5 billion"]),
    (troops(2.5), "2.5 million troops", ["missing number: 2.5", "invented number: 2.5 million"]),
    (troops(40), "Fourteen troops", ["missing number: 40", "invented number: Fourteen"]),
    (troops(40), "The troops", ["missing number: 40"]),
    (STAY, "He stays 3 days.", ["invented number: 3"]),
    (DATE, "June 12, 2008", ["missing date: April", "invented date: June"]),
    (DATE, "April 12, 2009", ["missing date: year 2008", "invented number: 2009"]),
    ('(d / date-entity :time "19:40")', "At 7 pm", ["missing date: time 19:40"]),
    (
        "(d / date-entity :weekday (m / monday))",
        "On Friday",
        ["missing date: Monday", "invented date: Friday"],
    ),
]


@pytest.mark.parametrize(("graph", "sentence"), FAITHFUL)
def test_a_faithful_sentence_has_no_flag_in_any_form(graph, sentence):
    assert flags(decode(graph), forms_of(sentence)) == [[]] * 4


@pytest.mark.parametrize(("graph", "sentence", "expected"), UNFAITHFUL)
def test_a_fault_is_named_in_any_form(graph, sentence, expected):
    assert said(graph, sentence) == expected
    for form in forms_of(sentence):
        assert [flag.lower() for flag in said(graph, form)] == [flag.lower() for flag in expected]


def test_capitals_reveal_an_invented_name_except_at_the_start_of_a_sentence():
    assert said(STAY, "He stays with Okafor at NASA.") == ["invented name: Okafor", "invented name: NASA"]
    assert said(STAY, 'Well. Perhaps "Now" he stays.') == []


def test_a_piece_of_a_name_is_enough_but_a_wrong_piece_is_invented():
    graph = named("Ada Okafor", "person")
    assert said(graph, "We met Okafor.") == []
    assert said(graph, "We greeted Bola Okafor.") == ["invented name: Bola"]


def test_a_list_of_panels_and_an_abbreviation_do_not_add_up_to_a_flag():
    graph = '(a / and :op1 (f / figure :mod "3A") :op2 (g / figure :mod "3B") :op3 (h / figure :mod "3C"))'
    assert said(graph, "Look at Figure 3A-C (BAL, 42 kDa).") == []


def test_an_abbreviation_in_technical_text_counts_where_it_could_replace_a_mention():
    graph = f"(b / bind-01 :ARG1 {named('ERK1', 'enzyme', 'e')} :ARG2 e)"
    assert said(graph, "ERK1 binds MAPK.") == ["invented name: MAPK"]
    assert said(graph, "ERK1 binds ERK1, by PCR.") == []


def test_dropped_negation(cases):
    (negated,), (affirmed,) = (read(cases / f"dropped-negation.{side}.amr") for side in "ab")
    sentences = [f"The mayor {verb} the new contract yesterday." for verb in ("did not sign", "signed")]
    found = [[[str(flag) for flag in each] for each in flags(e.tree, sentences)] for e in (negated, affirmed)]
    assert found == [[[], ["lost negation: sign-01"]], [["added negation: not"], []]]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Łąkowo bought 1204.75 tonnes.", []),
        ("ła\u0328kowo bought 1,204.750 tonnes .", []),
        ("Łakowo bought 1204.75 tonnes.", ["missing name: Łąkowo"]),
        ("Łąkowa bought 1204.75 tonnes.", ["missing name: Łąkowo"]),
        ("Łąkowo bought 1204.7 tonnes.", ["missing number: 1204.75", "invented number: 1204.7"]),
        ("", ["missing name: Łąkowo", "missing number: 1204.75"]),
    ],
)
def test_names_and_numbers(cases, sentence, expected):
    assert said((cases / "names-and-numbers.amr").read_text("utf-8"), sentence) == expected


def spelled(number):
    units = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    units = ["", *units.split(), "seventeen", "eighteen", "nineteen"]
    for size, word in [(10**9, "billion,"), (10**6, "million"), (1000, "thousand"), (100, "hundred")]:
        if number >= size:
            joint = " and " if 0 < number % size < 100 and size < 10**9 else " "
            return f"{spelled(number // size)} {word}{joint}{spelled(number % size)}".strip()
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    return units[number] if number < 20 else f"{tens[number // 10 - 2]}-{units[number % 10]}".strip("-")


@given(st.integers(2, 10**12 - 1) | st.integers(2, 3000), st.integers(1, 9))
def test_a_number_is_read_by_its_value(number, error):
    sentences = [f"{words} troops" for words in (number, f"{number:,}", spelled(number))]
    assert flags(decode(troops(number)), sentences) == [[]] * 3
    for found in flags(decode(troops(number + error)), sentences):
        assert [flag.kind for flag in found] == ["missing number", "invented number"]


PIECES = ["not", "no", "and", "half", "one", "zero", "million", "third", "0", "10", "9" * 400, "^", ",", "."]
PIECES += ["-", "/", " ", " ", "?", "ERK", "İ", "ß", "²", "٣", "point", "x", "A", "un", "less"]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), max_size=5))
def test_any_text_gets_the_same_flags_alone_as_among_others(sentences):
    odd = f'(x / thing :quant {"9" * 400} :mod "-" :mod "1/0" :name (n / name) :polarity - :mod (y / "?"))'
    graph = decode(f"(m / multi-sentence :snt1 {KINASES} :snt2 {DATE} :snt3 {odd})")
    assert flags(graph, sentences) == [flags(graph, [sentence])[0] for sentence in sentences]


@pytest.mark.parametrize(
    "repeated", ["no not Okafor unhappy ", "ERK1 ", "million ", "1,000,", "a", "or ", "(ERK "]
)
def test_a_runaway_sentence_takes_time_in_proportion(repeated):
    graph = decode(f"(m / multi-sentence :snt1 {KINASES} :snt2 (g / happy-01) :snt3 {NOT_STAY})")
    start = time.process_time()
    assert flags(graph, [repeated * 5000])[0]
    assert time.process_time() - start < 2
