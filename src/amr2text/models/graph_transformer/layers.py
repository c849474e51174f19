"""What encoder and decoder share."""

from torch import nn

from amr2text.settings.graph import GraphSettings


def feed_forward(settings: GraphSettings) -> nn.Module:
    """FFN in eq. 7 and 11."""
    return nn.Sequential(
        nn.Linear(settings.width, settings.feed_forward),
        nn.GELU(),
        nn.Dropout(settings.dropout),
        nn.Linear(settings.feed_forward, settings.width),
        nn.Dropout(settings.dropout),
    )


def layer_norm(settings: GraphSettings) -> nn.Module:
    """LN in eq. 7, 10 and 11."""
    return nn.LayerNorm(settings.width, eps=1e-8)
