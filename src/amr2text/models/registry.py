"""The families by name. Family `x` lives in `models/x.py`, where the store's keys look for its code."""

from amr2text.models.base import Model
from amr2text.models.causal import CausalModel
from amr2text.models.graph import GraphModel
from amr2text.models.seq2seq import Seq2SeqModel

FAMILIES: dict[str, type[Model]] = {"causal": CausalModel, "graph": GraphModel, "seq2seq": Seq2SeqModel}
