"""Makes embeddings for `fewlabel --embeddings`, with the sentence model all-MiniLM-L6-v2.

    pip install huggingface_hub onnxruntime "tokenizers>=1"
    python embed.py messages.csv message vectors.npy

The model, of 90 MB, is downloaded once. It knows English; the texts stay on this machine.
"""

import sys
from typing import Any

import numpy as np
import onnxruntime
import pandas as pd
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Padding, Tokenizer, Truncation

MODEL = "Xenova/all-MiniLM-L6-v2"
TEXTS_AT_A_TIME = 32


def embed(texts: list[str]) -> NDArray[Any]:
    """A vector of length 1 for each text: the mean over its tokens."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    sums = []
    for first in range(0, len(texts), TEXTS_AT_A_TIME):
        batch = texts[first : first + TEXTS_AT_A_TIME]
        encoded = tokenizer.encode_batch(batch, padding=Padding(), truncation=Truncation(256))
        ids = np.array([text.ids for text in encoded], dtype=np.int64)
        mask = np.array([text.attention_mask for text in encoded], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums.append((model.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1))
    vectors = np.vstack(sums)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)


if __name__ == "__main__":
    table, column, out = sys.argv[1:]
    np.save(out, embed(list(pd.read_csv(table, dtype=str, keep_default_na=False)[column])))
