from collections import Counter

from tiny import starter_rows, untrained

from amr2text.training.augment import Augmenter
from amr2text.training.epochs import Epochs

ROWS = starter_rows("train", 30)


def test_a_weight_below_one_works_through_its_corpus_over_the_epochs(backbone):
    epochs = Epochs(untrained(backbone("t5")), seed=0)
    epochs.add(ROWS[:10], 2)
    epochs.add(ROWS[10:], 0.25)
    assert [len(epochs(n)) for n in range(1, 5)] == [25] * 4
    seen = Counter(example.id for n in range(1, 5) for example in epochs(n))
    assert [seen[row["id"]] for row in ROWS] == [8] * 10 + [1] * 20


def test_each_epoch_varies_anew_and_the_same_on_resuming(backbone):
    model = untrained(backbone("t5"), task="both", input="compact", augment={"shuffle": 1})
    epochs = Epochs(model, 0, Augmenter(model.settings, ROWS).vary)
    epochs.add(ROWS, 1)
    first, second = epochs(1), epochs(2)
    assert first == epochs(1)
    assert first[::2] != second[::2]
    assert first[1::2] == second[1::2] == [parse for _, parse in epochs.pairs()]
