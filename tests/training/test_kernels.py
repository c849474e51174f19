import pytest
import torch
import torch.nn.functional as F

from amr2text.models import onednn
from amr2text.models.cross_entropy import CrossEntropy
from amr2text.training.kernels import CpuKernels


def value_and_gradients(function, *shapes):
    torch.manual_seed(0)
    inputs = [torch.randn(shape, requires_grad=True) for shape in shapes]
    value = function(*inputs)
    return value, torch.autograd.grad(value, inputs, torch.randn(value.shape))


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (F.linear, [(2, 5, 7), (3, 7), (3,)]),
        (F.linear, [(1, 7), (1, 7)]),
        (F.linear, [(0, 7), (3, 7)]),
        (lambda inputs, weight: F.linear(inputs.transpose(0, 1), weight[:, 2:]), [(2, 5, 7), (3, 9)]),
        (torch.addmm, [(3,), (5, 7), (7, 3)]),
        (torch.addmm, [(5, 3), (5, 7), (7, 3)]),
    ],
)
def test_products_through_onednn_equal_torchs_own(monkeypatch, function, shapes):
    monkeypatch.setattr(onednn, "is_faster", lambda: True)
    with CpuKernels(torch.float32):
        found = value_and_gradients(function, *shapes)
    torch.testing.assert_close(found, value_and_gradients(function, *shapes))


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_keeps_the_mean_and_follows_the_seed(rate):
    ones, layer = torch.ones(301, 333), torch.nn.Dropout(rate)
    with CpuKernels(torch.float32):
        torch.manual_seed(0)
        first, second = layer(ones), layer(ones)
        torch.manual_seed(0)
        assert torch.equal(layer(ones), first) and torch.equal(layer.eval()(ones), ones)
    assert (first == 0).float().mean() == pytest.approx(rate, abs=0.005)
    assert (first + second == 0).float().mean() == pytest.approx(rate**2, abs=0.005)
    assert first.max() == pytest.approx(1 / (1 - rate), rel=1e-4)


def test_cross_entropy_equals_torchs_own():
    labels = torch.tensor([3, 0, 3, 10])
    torch.testing.assert_close(
        value_and_gradients(lambda logits: CrossEntropy.apply(logits, labels), (4, 11)),
        value_and_gradients(lambda logits: F.cross_entropy(logits, labels, reduction="none"), (4, 11)),
    )
