"""Our beam search beside `transformers.generate`, on the same trained causal model, in float32.

python benchmarks/beam_search.py MODEL_FOLDER AMR_FILE [GRAPHS]
"""

import random
import sys
import time
from pathlib import Path

import torch

from amr2text.amr.linearise import FORMS
from amr2text.amr.reader import read
from amr2text.decoding.generator import generate
from amr2text.models.causal import CausalModel
from amr2text.models.folder import load_model
from amr2text.models.manifest import read_manifest
from amr2text.settings.decoding import DecodeSettings

BEAM = 15


def main(folder: Path, file: Path, count: int) -> None:
    model = load_model(folder, read_manifest(folder, "generate"), "cpu")
    assert isinstance(model, CausalModel)
    graphs = random.Random(0).sample([entry.tree for entry in read(file)], count)
    settings = DecodeSettings(beam=BEAM, trim_repeats=False)
    generate(model, graphs[:1], DecodeSettings(beam=1, max_length=2))  # reads the weights from disk

    started = time.perf_counter()
    ours = [generation.hypotheses[0].text for generation in generate(model, graphs, settings)]
    our_time = time.perf_counter() - started

    started, theirs = time.perf_counter(), []
    for graph in graphs:  # one at a time, since batching only adds padding to its copies of the prompt
        source = model.encode_source(FORMS[model.settings.input](graph))
        prompt = torch.tensor([model.prompt(source)])
        output = model.network.generate(prompt, attention_mask=torch.ones_like(prompt), num_beams=BEAM)
        theirs.append(model.decode_target(output[0, prompt.shape[1] :].tolist(), source))
    their_time = time.perf_counter() - started

    print(f"seconds a graph: {our_time / count:.2f} against {their_time / count:.2f}")
    print(
        f"ratio {their_time / our_time:.1f}; {sum(map(str.__eq__, ours, theirs))} of {count} sentences agree"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 12)
