import math

import torch
from hypothesis import given
from hypothesis import strategies as st

from amr2text.decoding.top import best_tokens


@given(
    st.integers(1, 3), st.integers(1, 5), st.sampled_from([1, 3, 63, 64, 65, 128, 700]), st.integers(1, 12)
)
def test_it_equals_topk_over_all_beams_and_tokens(inputs, beams, size, count):
    torch.manual_seed(inputs * beams * size * count)
    scores, offsets = torch.randn(inputs, beams, size), torch.randn(inputs, beams)
    scores[scores < -1] = offsets[:, 1::3] = -math.inf
    totals = scores + offsets[..., None]
    values, parents, tokens = best_tokens(scores, offsets, count)
    assert torch.equal(values, totals.flatten(1).topk(min(count, beams * size)).values)
    real = values.isfinite()
    assert torch.equal(totals[torch.arange(inputs)[:, None], parents, tokens][real], values[real])
