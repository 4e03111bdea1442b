"""Each row's nearest codeword, by faiss or NumPy. The answer is the distances to those found."""

import sys

import numpy as np
from timing import Array, load, report

x, codewords = load("x", "float32"), load("codewords", "float32")


def flat_index() -> Array:
    from faiss import IndexFlatL2

    index = IndexFlatL2(x.shape[1])
    index.add(codewords)
    return np.asarray(index.search(x, 1)[1][:, 0])


def blocked_product() -> Array:
    # A column of ones lets the product add the norms too.
    right = np.vstack([-codewords.T, (codewords**2).sum(axis=1) / 2])
    left = np.hstack([x, np.ones((len(x), 1), np.float32)])
    rows = int(sys.argv[2])
    scores = np.empty((rows, len(codewords)), np.float32)
    blocks = (left[first : first + rows] for first in range(0, len(x), rows))
    return np.concatenate(
        [np.matmul(block, right, out=scores[: len(block)]).argmin(axis=1) for block in blocks]
    )


report(
    flat_index if sys.argv[1] == "faiss" else blocked_product,
    lambda nearest: ((x.astype(np.float64) - codewords[nearest]) ** 2).sum(axis=1),
)
