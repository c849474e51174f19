import pytest
import torch
from tiny import ARCHITECTURES, starter_rows, untrained

from amr2text.decoding.packed import pack_linear_layers


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
@pytest.mark.parametrize("architecture", [*ARCHITECTURES, "graph"])
@torch.inference_mode()
def test_packed_layers_give_the_plain_layers_logits(backbone, architecture):
    model = untrained(architecture if architecture == "graph" else backbone(architecture)).eval()
    sources = [model.encode_source(row[model.settings.input]) for row in starter_rows("dev", 3)]

    def logits():
        decoder = model.decoder(sources)
        return decoder.start(), decoder.step(torch.arange(10, 16).view(3, 2), torch.zeros(3, 2).long())

    plain = logits()
    pack_linear_layers(model)
    torch.testing.assert_close(logits(), plain, atol=1e-4, rtol=1e-4)
    assert all(layer.weight.is_mkldnn for layer in model.modules() if isinstance(layer, torch.nn.Linear))
