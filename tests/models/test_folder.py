import json
import shutil

import pytest
import safetensors.torch
import torch
from tiny import untrained

import amr2text
from amr2text.errors import UserError
from amr2text.models.folder import save_model

GRAPH = "(s / sleep-01 :ARG0 (d / dog))"


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained("gpt2"), tmp_path / "moved model")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "amr2text.json").read_text())
    change(manifest)
    (folder / "amr2text.json").write_text(json.dumps(manifest))


def test_a_folder_needs_neither_its_place_nor_its_backbone(trained, folder):
    edit_manifest(folder, lambda manifest: manifest["model"].update(backbone="/gone"))
    assert amr2text.load(folder).generate([GRAPH]) == amr2text.load(trained("gpt2")).generate([GRAPH])


def drop_a_tensor(folder):
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    del weights["transformer.ln_f.weight"]
    safetensors.torch.save_file(weights, folder / "new", metadata={"format": "pt"})
    (folder / "new").replace(folder / "model.safetensors")


def zero_the_end(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:-99] + bytes(99))


def pickle_the_weights(folder):
    torch.save(safetensors.torch.load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "no such folder"),
        (lambda folder: (folder / "amr2text.json").unlink(), "has no amr2text.json"),
        (lambda folder: (folder / "amr2text.json").write_text("{"), "damaged"),
        (lambda folder: edit_manifest(folder, lambda m: m.update(format=99)), "Upgrade amr2text"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "cannot be loaded"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "cannot be loaded"),
        (lambda folder: (folder / "tokenizer.json").write_text("{}"), r"tokenizer\.json: damaged"),
        (lambda folder: (folder / "config.json").write_text(""), r"config\.json: damaged"),
        (lambda folder: (folder / "tokenizer_config.json").unlink(), "lacks tokenizer_config"),
        (zero_the_end, "checksum"),
        (drop_a_tensor, "lack transformer.ln_f.weight"),
        (pickle_the_weights, "safetensors"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_cause(folder, damage, message):
    damage(folder)
    with pytest.raises(UserError, match=message):
        amr2text.load(folder)


@pytest.mark.parametrize("file", ["vocabulary.json", "model.safetensors"])
def test_a_damaged_graph_model_is_refused(trained, tmp_path, file):
    folder = shutil.copytree(trained("graph"), tmp_path / "graph")
    (folder / file).write_text('{"words": [], "roles": []}')
    with pytest.raises(UserError, match="cannot be loaded"):
        amr2text.load(folder)


def test_a_window_past_the_backbones_is_refused(backbone):
    with pytest.raises(UserError, match="has 256 positions"):
        untrained(backbone("gpt2"), window=300)


def test_an_untied_output_layer_survives_new_tokens_and_saving(backbone, tmp_path):
    """As in flan-t5, whose output layer is not its input embedding."""
    untied = shutil.copytree(backbone("t5"), tmp_path / "t5")
    weights = safetensors.torch.load_file(backbone("t5") / "model.safetensors")
    head = weights["lm_head.weight"] = torch.randn_like(weights["shared.weight"])
    safetensors.torch.save_file(weights, untied / "model.safetensors", metadata={"format": "pt"})
    save_model(untrained(untied), tmp_path / "saved")
    saved = safetensors.torch.load_file(tmp_path / "saved" / "model.safetensors")["lm_head.weight"]
    assert len(saved) > len(head) and torch.equal(saved[: len(head)], head)


def test_another_models_tokeniser_is_refused(folder, trained):
    for file in trained("t5").glob("tokenizer*"):
        shutil.copyfile(file, folder / file.name)
    with pytest.raises(UserError, match="another model's"):
        amr2text.load(folder)


def test_a_device_that_is_not_there_is_named(folder):
    with pytest.raises(UserError, match="cannot use 'gpu'"):
        amr2text.load(folder, "gpu")
