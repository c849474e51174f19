"""The graph transformer as its paper prints it: one graph, one node, one edge and one head at a time.

Only the weights come from the model. Matrices that it keeps in parts are joined into the paper's.
"""

import math

import torch
import torch.nn.functional as F
from torch import cat, stack


def affine(layer, x):
    return layer.weight @ x + (0 if layer.bias is None else layer.bias)


def norm(layer, x):
    return (x - x.mean()) / (x.var(correction=0) + 1e-8).sqrt() * layer.weight + layer.bias


def ffn(layers, x):
    return affine(layers[3], F.gelu(affine(layers[0], x)))


def embed(model, token):  # eq. 1
    return model.projection.weight @ model.embedding.weight[token if token < model.vocabulary.size else 0]


def attend(attention, h, edges, labels, i, outgoing):
    """Eq. 2 to 5 for node i."""
    heads, d = attention.score.shape
    neighbours = [(b if outgoing else a, r) for a, b, r in edges if (a if outgoing else b) == i]
    parts = []
    for k in range(heads):
        rows = slice(k * d, (k + 1) * d)
        centre, neighbour = attention.centre.weight[rows], attention.neighbour.weight[rows]
        w1 = cat(
            [*([centre, neighbour] if outgoing else [neighbour, centre]), attention.label.weight[rows]], 1
        )
        w3 = cat([attention.neighbour.weight, attention.label.weight], 1)[heads * d :].chunk(heads)[k]
        scores = []
        for j, r in neighbours:
            pair = [h[i], h[j]] if outgoing else [h[j], h[i]]  # eq. 2, eq. 3
            scores.append(attention.score[k] @ F.leaky_relu(w1 @ cat([*pair, labels[r]]), 0.2))
        g = h[i].new_zeros(d // heads)
        for score, (j, r) in zip(scores, neighbours, strict=True):
            g = g + score.exp() / sum(s.exp() for s in scores) * (w3 @ cat([h[j], labels[r]]))  # eq. 4
        parts.append(g)
    return cat(parts)  # eq. 5


def encode(model, graph):
    """Give each layer's node states, and the final ones."""
    encoder, edges = model.encoder, graph.edges.T.tolist()
    layers = [[embed(model, token) for token in graph]]
    for layer in encoder.layers:
        h, updated = layers[-1], []
        for i in range(len(h)):
            out = attend(layer.outgoing, h, edges, encoder.out_labels, i, outgoing=True)
            in_ = attend(layer.incoming, h, edges, encoder.in_labels, i, outgoing=False)
            g = affine(layer.combine, cat([h[i], out, in_]))  # eq. 6
            updated.append(norm(layer.norm, ffn(layer.feed_forward, g) + h[i]))  # eq. 7
        layers.append(updated)
    return layers, [affine(encoder.aggregate, cat(states)) for states in zip(*layers, strict=True)]  # eq. 8


def multi_head(attention, query, others):
    queries = affine(attention.query, query).chunk(attention.heads)
    mixed, weights = [], []
    for k, q in enumerate(queries):
        keys = [affine(attention.key, other).chunk(attention.heads)[k] for other in others]
        values = [affine(attention.value, other).chunk(attention.heads)[k] for other in others]
        weights.append(stack([q @ key / math.sqrt(len(q)) for key in keys]).softmax(0))
        mixed.append(weights[-1] @ stack(values))
    return affine(attention.output, cat(mixed)), weights


def distributions(model, graph, nodes, tokens):
    """Eq. 9 to 15: what follows each token, over the vocabulary and then the graph's own labels."""
    decoder, d = model.sentence_decoder, model.settings.width
    x = [embed(model, token) for token in tokens]
    waves = [math.sin, math.cos]
    h = [
        x[i] + x[i].new_tensor([waves[c % 2](i / 10_000 ** ((c - c % 2) / d)) for c in range(d)])  # eq. 9
        for i in range(len(x))
    ]
    for layer in decoder.layers:
        updated, alphas = [], []
        for i in range(len(h)):
            a = norm(layer.norms[0], multi_head(layer.to_words, h[i], h[: i + 1])[0] + h[i])  # eq. 10
            read, alpha = multi_head(layer.to_nodes, a, nodes)
            c = norm(layer.norms[1], read + a)  # eq. 11
            updated.append(norm(layer.norms[2], ffn(layer.feed_forward, c) + c))
            alphas.append(alpha)
        h = updated
    result = []
    for i in range(len(h)):
        generated = F.pad(affine(decoder.generate, h[i]).softmax(0), (0, len(graph)))  # eq. 12
        eta = affine(decoder.gate[2], affine(decoder.gate[0], cat([h[i], x[i]])).tanh()).sigmoid()  # eq. 13
        copied = torch.zeros_like(generated)
        for j, token in enumerate(graph):
            copied[token] += sum(alpha[j] for alpha in alphas[i]) / len(alphas[i])  # eq. 14
        result.append(eta * generated + (1 - eta) * copied)  # eq. 15
    return result


def generation_loss(model, graph, nodes, target):
    """Eq. 19, with a tenth of each answer spread over the vocabulary."""
    loss = 0
    for p, right in zip(distributions(model, graph, nodes, [1, *target]), [*target, 2], strict=True):
        smoothed = F.pad(p.new_full([model.vocabulary.size], 0.1 / model.vocabulary.size), (0, len(graph)))
        smoothed[right] += 0.9
        loss -= torch.xlogy(smoothed, p).sum()
    return loss


def classify(head, h_i, h_j):
    """Eq. 16 and 18."""
    layers = head.classifier
    hidden = F.gelu(cat([layers.first.weight, layers.second.weight], 1) @ cat([h_i, h_j]) + layers.first.bias)
    return affine(layers.classify, affine(layers.hidden, hidden)).softmax(0)


def relation_loss(head, graph, h):
    """Eq. 20."""
    edges, n = graph.edges.T.tolist(), len(h)
    loss = -sum(classify(head, h[i], h[j])[r].log() for i, j, r in edges)
    for i in range(n):
        for j in range(n):
            if not any((i, j) == (a, b) for a, b, _ in edges):
                loss -= 0.1 / n * classify(head, h[i], h[j])[-1].log()
    return loss


def pointer_loss(head, graph, h):
    """Eq. 17 and 21 with the label in the query, for targets and for sources."""
    loss = 0
    for i, j, r in graph.edges.T.tolist():
        for mlp, known, wanted in ((head.to_target, i, j), (head.to_source, j, i)):
            query = affine(mlp[2], F.gelu(affine(mlp[0], cat([h[known], head.labels[r]]))))
            scores = stack([query @ affine(head.key, h_k) / math.sqrt(len(query)) for h_k in h])
            loss -= scores.softmax(0)[wanted].log()
    return loss


def distance_loss(head, graph, h):
    """Eq. 22."""
    n = len(h)
    pairs = [(i, j) for i in range(n) for j in range(n)]
    return -sum(classify(head, h[i], h[j])[min(int(graph.distances[i, j]), 13)].log() for i, j in pairs) / n
