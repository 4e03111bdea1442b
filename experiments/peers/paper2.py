"""Active AdaBoost on MNIST with faiss's search, from one seed. The answer is the test accuracy."""

import faiss
import numpy as np
from scipy import sparse
from timing import Array, load, report

CODEWORDS, MEMBERS, POWER = 64, 11, 4
x, classes = load("x", "float32"), load("classes", "int64")[:, 0]
test_x, test_classes = load("test-x", "float32"), load("test-classes", "int64")[:, 0]
members_of = [np.flatnonzero(classes == label) for label in range(10)]


def lbg(rows: Array, weights: Array) -> Array:
    mean = weights @ rows / weights.sum()
    offset = 0.01 * np.sqrt(weights @ (rows - mean) ** 2 / weights.sum())
    codebook, columns = mean[None], np.arange(len(rows) + 1)
    while len(codebook) < CODEWORDS:
        codebook, previous = np.vstack([codebook + offset, codebook - offset]), np.inf
        for _ in range(20):
            distances, cells = (found[:, 0] for found in faiss.knn(rows, codebook, 1))
            totals = np.bincount(cells, weights, len(codebook)).astype(np.float32)
            sums = sparse.csc_array((weights, cells, columns), (len(codebook), len(rows))) @ rows
            codebook, empty = sums / np.maximum(totals, 1)[:, None], np.flatnonzero(totals == 0)
            distortion = float(weights @ distances)
            if len(empty):
                codebook[empty] = rows[np.argsort(-weights * distances)[: len(empty)]]
            elif previous - distortion <= 0.001 * distortion:
                break
            previous = distortion
    return np.asarray(codebook)


def train(draws: Array) -> list[Array]:
    drawn = (rows[draws[rows] > 0] for rows in members_of)
    return [lbg(x[rows], draws[rows].astype(np.float32)) for rows in drawn]


def probabilities(codebooks: list[Array], rows: Array) -> Array:
    distances = np.hstack([faiss.knn(rows, codebook, 1)[0] for codebook in codebooks]).clip(1e-6)
    odds = (distances.min(axis=1, keepdims=True) / distances) ** POWER
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def accuracy() -> float:
    rng, weights = np.random.default_rng(0), np.ones(len(x))
    ensemble = [train(weights)]
    while len(ensemble) < MEMBERS:
        divergence = ((probabilities(ensemble[-1], x) - np.eye(10)[classes]) ** 2).sum(axis=1)
        loss = np.where(divergence >= 0.5, 1.0, divergence)
        mean = weights @ loss / weights.sum()
        weights = weights * (mean / (1 - mean)) ** (1 - loss) if mean < 0.5 else np.ones(len(x))
        draws = np.zeros(len(x))
        for rows in members_of:
            draws[rows] = rng.multinomial(len(rows), weights[rows] / weights[rows].sum())
        ensemble.append(train(draws))
    total = np.sum([probabilities(member, test_x) for member in ensemble], axis=0)
    return float(100 * np.mean(total.argmax(axis=1) == test_classes))


report(accuracy, lambda percent: percent)
