# The models of GPT-too (Mager et al., 2020), which its tables' presets extend. See docs/papers.md.
corpus: {ldc: $ldc}

models:
  small: &small
    family: causal
    backbone: openai-community/gpt2
    input: penman
    loss: joint # the paper's "Rec."
    embeddings: frozen
    targets: raw
    cased: true
    train: &train {epochs: 6, batch_size: 5, learning_rate: 6.25e-5, warmup: 0, schedule: linear, clip: 3}
  small-nodes: {<<: *small, input: nodes}
  small-no-edges: {<<: *small, input: no-edges}
  small-dfs: {<<: *small, input: dfs}
  medium: &medium
    <<: *small
    backbone: openai-community/gpt2-medium
    targets: tokenised # as released
    train: {<<: *train, batch_size: 1, accumulation: 4}
  medium-dfs: {<<: *medium, input: dfs}
  medium-conditional: {<<: *medium, loss: conditional}
  large:
    <<: *small
    backbone: openai-community/gpt2-large
    train: {<<: *train, batch_size: 1, accumulation: 6}

evaluate:
  protocol: gpt-too # what the paper calls chrF++ is `chrf` here
