"""Ways to carry out a step that must not change its gradient."""

import pytest
import torch
from tiny import ARCHITECTURES, TRAIN, encode_examples, starter_rows, untrained, with_dropout

from amr2text.errors import UserError
from amr2text.training import precision
from amr2text.training.step import Stepper

ROWS = starter_rows("train", 6)


def gradient(start, changes=None, **train):
    model = untrained(start, train=TRAIN | train, **changes or {}).train()
    stepper = Stepper(model, seed=1, steps=1)
    stepper.scaler = torch.amp.GradScaler("cpu", init_scale=256, enabled=stepper.scaler.is_enabled())
    kept = []
    with torch.autograd.graph.saved_tensors_hooks(lambda t: kept.append(t.numel()) or t, lambda t: t):
        stepper.compute(encode_examples(model, ROWS), 0)
    return torch.cat([p.grad.flatten() for p in model.parameters() if p.requires_grad]), sum(kept)


@pytest.mark.parametrize("architecture", [*ARCHITECTURES, "graph"])
def test_gradient_checkpointing_keeps_fewer_activations_for_the_same_gradient(
    backbone, tmp_path, architecture
):
    if architecture == "graph":
        start, changes = "graph", {"dropout": 0.1}
    else:
        start, changes = with_dropout(backbone(architecture), tmp_path), {"embeddings": "frozen"}
    plain, all_kept = gradient(start, changes)
    again, few_kept = gradient(start, changes, gradient_checkpointing=True)
    torch.testing.assert_close(again, plain)
    assert few_kept < 0.8 * all_kept


@pytest.mark.parametrize("half", ["float16", "bfloat16"])
@pytest.mark.parametrize("architecture", ["gpt2", "bart", "graph"])
def test_half_precision_gives_nearly_the_same_gradient(backbone, architecture, half):
    start = architecture if architecture == "graph" else backbone(architecture)
    (full, _), (halved, _) = (gradient(start, precision=name, clip=0) for name in ("float32", half))
    assert 0 < (halved - full).norm() < 0.1 * full.norm()


def test_a_step_that_overflows_in_float16_is_skipped_and_the_scale_falls(backbone):
    model = untrained(backbone("gpt2"), train=TRAIN | {"precision": "float16"}).train()
    stepper, before = Stepper(model, seed=1, steps=1), [p.clone() for p in model.parameters()]
    stepper.scaler = torch.amp.GradScaler("cpu", init_scale=2.0**40)
    stepper.compute(encode_examples(model, ROWS), 0)
    stepper.apply(0)
    assert all(map(torch.equal, before, model.parameters())) and stepper.scaler.get_scale() == 2.0**39


@pytest.mark.parametrize(("architecture", "wanted"), [("gpt2", "float16"), ("t5", "float32")])
def test_a_gpu_without_bfloat16_takes_float16_unless_the_backbone_overflows(
    backbone, monkeypatch, architecture, wanted
):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: including_emulation)
    model = untrained(backbone(architecture), train=TRAIN | {"precision": "auto"})
    assert precision.precision_of(model, torch.device("cuda")) == wanted


def test_running_out_of_memory_names_the_settings_to_change(backbone, monkeypatch):
    def exhausted(batch):
        raise torch.OutOfMemoryError

    model = untrained(backbone("gpt2"), train=TRAIN | {"batch_size": 6, "accumulation": 2})
    monkeypatch.setattr(model, "forward", exhausted)
    with pytest.raises(UserError, match=r"checkpointing to true.*batch_size 4 and train\.accumulation 3"):
        Stepper(model, seed=1, steps=1).compute(encode_examples(model, ROWS), 0)
