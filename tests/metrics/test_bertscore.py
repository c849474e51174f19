import pytest
import torch
import transformers
from encoders import make_encoder

from amr2text.errors import UserError
from amr2text.metrics.bertscore import bertscore
from amr2text.models.token_states import TokenStates
from amr2text.settings.evaluation import BertScoreSettings

HYPOTHESES = ["The boy wants to go.", "rain", "She didn't pay Łukasz $5, did she? ", "It is so."]
REFERENCES = ["The boy would like to leave soon.", "It is raining.", "Łukasz was not paid.", "It is so."]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return str(make_encoder(tmp_path_factory.mktemp("encoder")))


def states(backbone, layer=None):
    return TokenStates(BertScoreSettings(backbone=backbone, layer=layer))


@torch.no_grad()
def test_bertscore_by_its_definition(folder):
    network = transformers.AutoModel.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def vectors(sentence):
        inputs = tokenizer(f" {sentence.strip()}", return_tensors="pt")
        return network(**inputs, output_hidden_states=True).hidden_states[2][0]

    def matched(ours, theirs):
        best = [max(torch.cosine_similarity(a, b, 0).item() for b in theirs) for a in ours[1:-1]]
        return sum(best) / len(best)

    pairs = zip(map(vectors, HYPOTHESES), map(vectors, REFERENCES), strict=True)
    wanted = [2 / (1 / matched(a, b) + 1 / matched(b, a)) for a, b in pairs]
    result = bertscore([*HYPOTHESES, " "], [*REFERENCES, "Nothing."], encoder=states(folder, 2))
    assert result.segments[:, 0] == pytest.approx([*wanted, 0], abs=1e-5)
    assert result.value == pytest.approx(100 * sum(wanted) / 5, abs=1e-3)


def test_a_sentence_past_the_window_is_cut_and_counted(folder):
    encoder = states(folder, 1)
    assert bertscore(["go " * 50 + "on"], ["go " * 60], encoder=encoder).value == pytest.approx(100, abs=1e-3)
    assert len(encoder.cut) == 2


def test_a_wrong_layer_or_model_is_refused(folder, backbone):
    with pytest.raises(UserError, match="has 3 layers"):
        states(folder, 4)
    with pytest.raises(UserError, match="is a t5 model"):
        states(str(backbone("t5")), 1)


def test_the_default_is_the_papers():
    settings = BertScoreSettings()
    assert (settings.backbone, settings.chosen_layer) == ("FacebookAI/roberta-large", 17)


@pytest.mark.slow
def test_scores_equal_the_packages():
    import bert_score

    name = "FacebookAI/roberta-base"
    scorer = bert_score.BERTScorer(model_type=name, num_layers=10, nthreads=0, device="cpu")
    # The package asks for the leading space at each call, which transformers 5 ignores.
    scorer._tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    *_, wanted = scorer.score(HYPOTHESES, REFERENCES)
    result = bertscore(HYPOTHESES, REFERENCES, encoder=states(name))
    assert result.segments[:, 0] == pytest.approx(wanted.numpy(), abs=1e-5)
