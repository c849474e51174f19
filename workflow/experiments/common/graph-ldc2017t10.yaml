# The models of Wang, Wan and Yao (2020), which its tables' presets extend. See docs/papers.md.
corpus: {ldc: $ldc, alignments: true}

models:
  generation: &base
    family: graph # whose sizes, losses' weights and optimiser are the paper's by default
    link: none
    distance: false
    vectors: {glove: $glove}
    train: {epochs: 263, warmup: 0.04} # 150,000 steps, of which 6,000 warm up
  relation: {<<: *base, link: relation} # the first form of link prediction
  pointer: {<<: *base, link: pointer} # the second
  distance: {<<: *base, distance: true}
  relation+distance: {<<: *base, link: relation, distance: true}
  pointer+distance: {<<: *base, link: pointer, distance: true}

systems:
  generation: {model: generation, decode: &beam {beam: 5, length_reward: 0, trim_repeats: false, detokenize: false}}
  relation: {model: relation, decode: *beam}
  pointer: {model: pointer, decode: *beam}
  distance: {model: distance, decode: *beam}
  relation+distance: {model: relation+distance, decode: *beam}
  pointer+distance: {model: pointer+distance, decode: *beam}

evaluate:
  protocol: graph-reconstruction
