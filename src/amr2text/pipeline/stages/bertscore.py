"""An output's BERTScore."""

from functools import partial
from typing import Any

from amr2text.metrics.bertscore import bertscore
from amr2text.metrics.protocols import BY_NAME
from amr2text.models.token_states import TokenStates
from amr2text.pipeline.scored import chosen_sentences, column, save
from amr2text.pipeline.spec import Spec
from amr2text.settings.evaluation import BertScoreSettings


def run(spec: Spec) -> dict[str, Any]:
    protocol = BY_NAME[spec.arguments["protocol"]]
    encoder = TokenStates(BertScoreSettings.model_validate(spec.arguments["encoder"]))
    metric = partial(bertscore, encoder=encoder)
    results = protocol.apply([metric], chosen_sentences(spec), column(spec, protocol.column))
    return save(spec, results) | {"cut_for_bertscore": len(encoder.cut)}
