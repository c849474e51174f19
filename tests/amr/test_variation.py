import random
import re

from tiny import starter_rows

from amr2text.amr.linearise import compact, encode, pointers
from amr2text.amr.reader import decode
from amr2text.amr.smatch.score import smatch
from amr2text.amr.variation import names_in, shuffled, swapped
from amr2text.metrics.fidelity.check import flags

PAIRS = [(decode(row["graph"]), row["sentence"]) for row in starter_rows("train", 150)]


def test_shuffling_keeps_the_meaning_and_the_order_of_numbered_branches():
    rng, changed = random.Random(0), 0
    for graph, _ in PAIRS:
        other = shuffled(graph, rng)
        assert smatch(decode(encode(other)), graph).f1 == 1
        for _, branches in other.nodes():
            numbers = [int(role[3:]) for role, _ in branches if role.startswith(":op")]
            assert numbers == sorted(numbers)
        changed += other != graph
    assert changed > len(PAIRS) / 2


def test_a_swap_changes_graph_and_sentence_together():
    rng, changed = random.Random(0), 0
    for graph, sentence in PAIRS:
        other, said = swapped(graph, sentence, [("Quill", "Varn")], rng)
        assert len(flags(decode(encode(other)), [said])[0]) <= len(flags(graph, [sentence])[0])
        assert (("Quill", "Varn") in names_in(other)) == ("Quill Varn" in said)
        assert (other == graph) == (said == sentence)
        changed += other != graph
    assert changed > 20


def test_only_whole_names_and_numbers_are_swapped():
    graph = decode(
        '(s / see-01 :ARG0 (p / person :wiki "Al" :name (n / name :op1 "Al")) :ARG1 (b / bus :quant 12))'
    )
    other, said = swapped(graph, "Al saw 12 buses in Alba at 12.5 degrees.", [("Bo",)], random.Random(0))
    number = re.fullmatch(r"Bo saw (\d\d) buses in Alba at 12\.5 degrees\.", said)[1]
    assert encode(other) == encode(graph).replace(':wiki "Al"', ":wiki -").replace("Al", "Bo").replace(
        "12", number
    )


def test_a_value_that_the_sentence_also_uses_otherwise_stays():
    graph = decode('(c / cat :quant 12 :time (d / date-entity :day 12) :name (n / name :op1 "A"))')
    sentence = "A man saw 12 cats called A on 12 May."
    assert swapped(graph, sentence, [("Bo",)], random.Random(0)) == (graph, sentence)


def test_numbers_are_swapped_in_a_corpus_without_names():
    graph = decode('(b / bus :quant 12 :name (n / name :op1 "Al"))')
    assert swapped(graph, "12 Al buses", [], random.Random(0))[1].endswith(" Al buses")


def test_the_short_forms_of_a_graph_with_a_forward_reference():
    graph = decode(
        "(g / go-02 :ARG0 c :time (s / see-01 :ARG1-of (c / city :wiki - "
        ':name (n / name :op2 "B" :op1 "A"))))'
    )
    assert compact(graph) == '( go :0 city "A B" :time ( see :1-of city "A B" ) )'
    assert pointers(graph).startswith(
        "( <R0> go-02 :ARG0 <R2> :time ( <R1> see-01 :ARG1-of ( <R2> city :name"
    )


def test_a_number_that_also_has_another_role_is_not_swapped():
    graph, sentence = decode("(p / page :quant 2 :mod (t / type :op1 2))"), "Two pages of type 2"
    assert swapped(graph, sentence, [], random.Random(0)) == (graph, sentence)
