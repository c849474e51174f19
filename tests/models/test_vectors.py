import zipfile

import pytest
import torch
from tiny import untrained

from amr2text.errors import UserError
from amr2text.models.graph_transformer.vectors import backbone_vectors, glove_vectors

GLOVE = "the 0.5 -1 2e-1\n. . . 9 9 9\nat home 8 8 8\nThe 7 7 7\ncafé 1 2 3\n. 4 5 6\nthe 0 0 0\n"
WANTED = {"the": [0.5, -1, 0.2], "café": [1, 2, 3], ".": [4, 5, 6]}


def assert_read(path):
    vectors = glove_vectors(path, ["the", "café", ".", "at", "missing"], 3)
    torch.testing.assert_close(vectors, {word: torch.tensor(v).float() for word, v in WANTED.items()})


@pytest.mark.parametrize(
    "text", [GLOVE, "\ufeff" + GLOVE.replace("\n", "\r\n"), GLOVE.replace("\n", " \n\n"), GLOVE.rstrip()]
)
def test_entries_with_spaces_do_not_pass_for_their_first_word(tmp_path, text):
    (tmp_path / "glove.txt").write_bytes(text.encode())
    assert_read(tmp_path / "glove.txt")


@pytest.mark.parametrize("members", [{"glove.840B.txt": GLOVE}, {"g.2d.txt": "the 1 1\n", "g.3d.txt": GLOVE}])
def test_a_zip_gives_its_file_of_the_right_width(tmp_path, members):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    assert_read(tmp_path / "glove.zip")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.txt", "a 1 2 3 4\n", "g.txt:1: 4 numbers follow the word, but `embedding_width` is 3"),
        ("g.txt", "2 3\nthe 1 2 3\n", "g.txt:1: .* has no header"),
        ("g.txt", "a 1 2 3\nthe 1 2", "g.txt:2: 2 numbers"),
        ("g.txt", "the 1 2 3\nzebra 1 2", "g.txt:2: the file ends in the middle"),
        ("g.txt", "a 1 2 3\nthe 0,1 2 3", "g.txt:2: not a word and its numbers"),
        ("g.txt", "the nan 2 3", "g.txt:1: not a word and its numbers"),
        ("g.txt", "", "none of the corpus's words"),
        ("g.zip", GLOVE, "cannot be read"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(UserError, match=message):
        glove_vectors(tmp_path / name, ["the"], 3)


def test_a_model_starts_from_the_vectors_and_other_words_start_small(tmp_path):
    (tmp_path / "glove.txt").write_bytes(GLOVE.encode())
    model = untrained("graph", embedding_width=3, vectors={"glove": tmp_path / "glove.txt"})
    rows = dict(zip(model.vocabulary.words, model.embedding.weight[3:].tolist(), strict=True))
    assert rows["the"] == pytest.approx(WANTED["the"])
    assert 0 < max(map(abs, rows["i"])) <= 0.05


@pytest.mark.parametrize("architecture", ["gpt2", "t5"])
def test_a_backbones_vectors_keep_its_words_distances_up_to_scale(backbone, architecture):
    source, words = untrained(backbone(architecture)), ["the", "dog", "sleeps", "unheard", "we", "."]
    table = source.network.get_input_embeddings().weight.detach()
    means = torch.stack([table[source.vocabulary.encode_text(word)].mean(0) for word in words])
    vectors = torch.stack(list(backbone_vectors(str(backbone(architecture)), "main", words, 8).values()))
    ratios = torch.pdist(vectors) / torch.pdist(means)
    assert vectors.shape == (6, 8)
    torch.testing.assert_close(ratios, ratios[0].expand_as(ratios), rtol=1e-3, atol=0)
