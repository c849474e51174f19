# GPT-too's Table 2: loss and decoding with GPT-2 medium, on LDC2017T10 dev.
# make run CONFIG=workflow/experiments/gpt-too-table-2.yaml ARGS='--config ldc=PATH'
extends: common/gpt-too.yaml
experiment: gpt-too-table-2
splits: [dev]

systems:
  conditional: {model: medium-conditional, decode: &greedy {beam: 1, length_reward: 0, trim_repeats: true, detokenize: false}}
  greedy: {model: medium, decode: *greedy}
  beam-5: {model: medium, decode: {<<: *greedy, beam: 5}}
  beam-10: {model: medium, decode: {<<: *greedy, beam: 10}}
  sampling: {model: medium, decode: {<<: *greedy, top_p: 0.9, temperature: 1, samples: 1}}

evaluate:
  published:
    - source: Mager et al. (2020), Table 2
      release: LDC2017T10
      split: dev
      protocol: gpt-too
      figures:
        conditional: {bleu: 25.73, chrf: 57.2}
        greedy: {bleu: 30.41, chrf: 61.36}
        beam-5: {bleu: 31.8, chrf: 62.56}
        beam-10: {bleu: 32.32, chrf: 62.79}
        sampling: {bleu: 28.75, chrf: 61.19}
