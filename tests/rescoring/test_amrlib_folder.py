import json
import shutil
import sys

import pytest
from cycle_order import choose

from amr2text.amr.reader import decode
from amr2text.errors import UserError
from amr2text.rescoring.cycle import rescore
from amr2text.rescoring.parsers import parser_at

META = {
    "inference_module": ".parse_xfm.inference",
    "inference_class": "Inference",
    "model_fn": "pytorch_model.bin",
}
TASK = {"parse_amr": {"model_name_or_path": "./tokenizer", "max_in_len": 8, "max_out_len": 20}}

# Sentences, and their graphs in amrlib's serialisation. The third repeats a trigram.
LESSONS = {
    "it rains": "( rain-01 )",
    "it never rains": "( rain-01 :polarity - )",
    "both never": "( and :op1 ( rain-01 :polarity - ) :op2 ( snow-01 :polarity - ) )",
    "hm": ")",
}


def edit(path, **changes):
    content = json.loads(path.read_text()) if path.exists() else {}
    path.write_text(json.dumps(content | changes))


@pytest.fixture
def shell(tmp_path):
    """A folder's JSON files, without weights."""
    edit(tmp_path / "amrlib_meta.json", **META)
    edit(tmp_path / "config.json", model_type="bart", task_specific_params=TASK)
    return tmp_path


@pytest.mark.parametrize(
    ("file", "changes", "message"),
    [
        ("amrlib_meta.json", {"inference_module": "my_parser"}, "only amrlib's parse_xfm"),
        ("amrlib_meta.json", {"inference_module": ".parse_gsii.inference"}, "only amrlib's parse_xfm"),
        ("amrlib_meta.json", {"inference_class": "tqdm"}, "only amrlib's parse_xfm"),
        ("config.json", {"auto_map": {"AutoConfig": "my_parser.Config"}}, '"auto_map" can load code'),
        ("config.json", {"encoder": {"_attn_implementation": "./kernel"}}, '"attn_implementation" can load'),
        ("config.json", {"task_specific_params": None}, "parse_amr is missing"),
        ("config.json", {"task_specific_params": {"summarization": {}}}, "parse_amr is missing"),
        ("adapter_config.json", {}, "an adapter loads another model"),
    ],
)
def test_only_a_plain_parse_xfm_folder_is_loaded(shell, file, changes, message):
    edit(shell / file, **changes)
    with pytest.raises(UserError, match=message):
        parser_at(shell)


def test_damaged_json_is_an_error_with_its_line(shell):
    (shell / "config.json").write_text('{\n"model_type": ')
    with pytest.raises(UserError, match=r"config\.json:2: "):
        parser_at(shell)


def test_without_amrlib_the_error_names_the_extra(shell, monkeypatch):
    monkeypatch.setitem(sys.modules, "amrlib", None)
    with pytest.raises(UserError, match=r"amr2text\[amrlib\]"):
        parser_at(shell)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A tiny BART that knows LESSONS, laid out as amrlib's are: pickled weights, the tokeniser elsewhere."""
    pytest.importorskip("amrlib")
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BartConfig, BartForConditionalGeneration, PreTrainedTokenizerFast

    words = ["<s>", "<pad>", "</s>", "<unk>", *sorted(set(" ".join([*LESSONS, *LESSONS.values()]).split()))]
    backend = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, unk_token="<unk>"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    backend.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 2)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", eos_token="</s>")

    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    config = BartConfig(vocab_size=len(words), d_model=32, max_position_embeddings=32, dropout=0.0, **sizes)
    model = BartForConditionalGeneration(config)
    inputs = tokenizer(list(LESSONS), padding=True, return_tensors="pt", return_token_type_ids=False)
    labels = tokenizer(list(LESSONS.values()), padding=True, return_tensors="pt").input_ids
    optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
    for _ in range(200):
        optimizer.zero_grad()
        model(**inputs, labels=labels.masked_fill(labels == tokenizer.pad_token_id, -100)).loss.backward()
        optimizer.step()

    root = tmp_path_factory.mktemp("amrlib")
    tokenizer.save_pretrained(root / "tokenizer")
    config.save_pretrained(root / "model")
    torch.save(model.state_dict(), root / "model" / "pytorch_model.bin")
    edit(root / "model" / "config.json", task_specific_params=TASK, no_repeat_ngram_size=3)
    edit(root / "model" / "amrlib_meta.json", **META, kwargs={"num_beams": 1, "device": "cpu"})
    return root


@pytest.fixture
def folder(trained, tmp_path, monkeypatch):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "model"


@pytest.mark.slow
def test_rescoring_through_amrlibs_loader(folder):
    both = "(a / and :op1 (r / rain-01 :polarity -) :op2 (s / snow-01 :polarity -))"
    graphs = [decode("(r / rain-01 :polarity -)"), decode(both)]
    candidates = [["hm", "it rains", "it never rains"], ["it rains", "both never"]]
    rescored = rescore(graphs, candidates, parser_at(folder))
    assert [[candidate.smatch for candidate in row] for row in rescored] == [[0, 0.8, 1], [0.2, 1]]
    assert [candidate.parse.status for candidate in rescored[0]] == ["failed", "ok", "ok"]
    assert [choose(row) for row in rescored] == [2, 1]


@pytest.mark.slow
def test_a_tokeniser_beside_the_weights_comes_first_and_a_cut_sentence_is_reported(folder, tmp_path):
    for file in (tmp_path / "tokenizer").iterdir():
        shutil.move(file, folder)
    (parse,) = parser_at(folder).parse(["it never rains " * 4])
    assert parse.status == "repaired"
    assert "only 8 of the sentence's 13 tokens" in parse.reason


@pytest.mark.slow
def test_a_pickle_that_calls_a_function_is_refused(folder, tmp_path):
    import torch

    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save({"weight": Marker()}, folder / "pytorch_model.bin")
    with pytest.raises(UserError, match="Weights only load failed"):
        parser_at(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_a_tokenisers_own_code_is_never_offered(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "yes")
    (tmp_path / "tokenizer" / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    custom = {"tokenizer_class": "Mine", "auto_map": {"AutoTokenizer": ["mine.Mine", None]}}
    edit(tmp_path / "tokenizer" / "tokenizer_config.json", **custom)
    with pytest.raises(UserError, match="custom code"):
        parser_at(folder)
    assert not (tmp_path / "ran").exists()
