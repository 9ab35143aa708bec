"""Lists of records as 32-bit words, for buffers that kernels read as arrays of structs."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from offline_render.gpu import Buffer, Gpu

Words: TypeAlias = NDArray[np.uint32]


def as_words(values: ArrayLike) -> Words:
    """The bits of these floats."""
    return np.ascontiguousarray(values, np.float32).view(np.uint32)


def uploaded(gpu: Gpu, lists: list[Words]) -> Buffer:
    """A new buffer that holds them one after another."""
    # Lavapipe reads the first item of a list even for threads that are not active.
    words = np.concatenate([*(rows.ravel() for rows in lists), np.zeros(16, np.uint32)])
    buffer = gpu.buffer(words.nbytes)
    gpu.upload(buffer, words)
    return buffer
