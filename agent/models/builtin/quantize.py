"""Store weights in fewer bits.

Q6_K keeps 6 bits a weight. llama.cpp reads a prompt faster from it than from 8-bit Q8_0, and
it is a quarter smaller. The `gguf` package can read Q6_K but not write it.
"""

from collections.abc import Sequence
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Format
from numpy.typing import NDArray


def format_for(shape: Sequence[int]) -> Format:
    """The smallest format whose blocks fit a row. Vectors are tiny and stay exact."""
    if len(shape) == 2:
        for candidate in (Format.Q6_K, Format.Q8_0):
            if shape[1] % gguf.GGML_QUANT_SIZES[candidate][0] == 0:
                return candidate
    return Format.F32


def quantize(values: NDArray[np.float32]) -> NDArray[Any]:
    """The data of a tensor in `format_for` its shape."""
    chosen = format_for(values.shape)
    if chosen != Format.Q6_K:
        return gguf.quantize(values, chosen)
    # A few rows at a time stay in the processor's cache.
    return np.concatenate([_q6_k(values[row : row + 32]) for row in range(0, len(values), 32)])


def _q6_k(rows: NDArray[np.float32]) -> NDArray[np.uint8]:
    """A block is 16 groups of 16, and weight = block's scale × group's scale × level."""
    groups = rows.reshape(-1, 16, 16)
    wanted = _largest(groups) / -32  # levels run from -32 to 31
    block_scale = (_largest(wanted[..., 0]) / -128).astype(np.float16)
    unit = block_scale[..., None].astype(np.float32)
    group_scales = _round(wanted, unit, 128)
    levels = (_round(groups, unit * group_scales, 32) + 32).astype(np.uint8)

    # Each half of a block packs its levels' low four bits in pairs and high two bits in fours.
    low = (levels & 15).reshape(-1, 2, 2, 64)
    high = (levels >> 4).reshape(-1, 2, 4, 32)
    fields = [
        low[:, :, 0] | low[:, :, 1] << 4,
        high[:, :, 0] | high[:, :, 1] << 2 | high[:, :, 2] << 4 | high[:, :, 3] << 6,
        group_scales.astype(np.int8).view(np.uint8),
        block_scale.view(np.uint8),
    ]
    return np.hstack([field.reshape(len(groups), -1) for field in fields]).reshape(len(rows), -1)


def _largest(values: NDArray[Any]) -> NDArray[Any]:
    """The value furthest from zero along the last axis, with its sign."""
    return np.take_along_axis(values, np.abs(values).argmax(-1, keepdims=True), -1)


def _round(values: NDArray[Any], step: NDArray[Any], limit: int) -> NDArray[Any]:
    steps: NDArray[Any] = np.rint(values / np.where(step == 0, np.inf, step))
    return steps.clip(-limit, limit - 1)
