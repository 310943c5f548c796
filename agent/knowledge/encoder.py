"""A sentence embedding model: a small BERT, run on the files that its publisher gives.

It turns a text into a vector, and texts that mean the same get vectors that point the same way.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer, Truncation

Array = NDArray[np.float32]

WORDS = "embeddings.word_embeddings.weight"
MAX_TOKENS = 128  # the length that the default model was trained on
THREADS = max(1, (os.cpu_count() or 1) // 2)  # the other half is left to the chat


class Encoder:
    def __init__(self, files: dict[str, Path]) -> None:
        self.config = json.loads(files["config.json"].read_bytes())
        if self.config.get("model_type") != "bert":
            raise ValueError("it is not a BERT model")
        tokenizer = Tokenizer.from_file(files["tokenizer.json"])
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self.tokenizer = tokenizer.compile()
        file: Any = safe_open(files["model.safetensors"], "numpy")
        self.words = file.get_slice(WORDS)  # four fifths of the model, so it stays on the disk
        names = set(file.keys()) - {WORDS}
        self.weights: dict[str, Array] = {n: file.get_tensor(n).astype(np.float32) for n in names}
        threadpool_limits(1, "blas")  # on matrices this small, one thread for each text is faster

    def encode(self, texts: list[str]) -> Array:
        """One row of length 1 for each text, so that a dot product is a cosine."""
        with ThreadPoolExecutor(THREADS) as pool:
            return np.stack(list(pool.map(self._vector, texts)))

    def _vector(self, text: str) -> Array:
        tokens = self.tokenizer.encode(text).ids
        x = np.concatenate([self.words[token : token + 1] for token in tokens], dtype=np.float32)
        x += self.weights["embeddings.position_embeddings.weight"][: len(tokens)]
        x += self.weights["embeddings.token_type_embeddings.weight"][0]
        x = self._normalize("embeddings", x)
        for number in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            x += self._linear(f"{layer}.attention.output.dense", self._attend(layer, x))
            x = self._normalize(f"{layer}.attention.output", x)
            wide = _gelu(self._linear(f"{layer}.intermediate.dense", x))
            x += self._linear(f"{layer}.output.dense", wide)
            x = self._normalize(f"{layer}.output", x)
        mean: Array = x.mean(axis=0)
        return mean / np.linalg.norm(mean)

    def _attend(self, layer: str, x: Array) -> Array:
        """Each token becomes a mix of the tokens that it finds relevant, once for each head."""
        by_head = (len(x), self.config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(f"{layer}.attention.self.{part}", x).reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = (query * key.shape[-1] ** -0.5) @ key.swapaxes(1, 2)
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Array = shares @ value / shares.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(x.shape)

    def _linear(self, name: str, x: Array) -> Array:
        # The same as `x @ weight.T`, and faster on a text as short as a query.
        return (self.weights[f"{name}.weight"] @ x.T).T + self.weights[f"{name}.bias"]

    def _normalize(self, name: str, x: Array) -> Array:
        x -= x.mean(axis=-1, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=-1, keepdims=True) + self.config["layer_norm_eps"])
        return x * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Array) -> Array:
    """The usual approximation by tanh, since numpy has no error function."""
    gate: Array = np.tanh(x * (0.7978846 + 0.0356774 * x * x))
    return 0.5 * x * (1 + gate)
