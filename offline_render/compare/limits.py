"""Holds one layer's error against a tolerance. Each check looks for one kind of fault."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from offline_render.compare.tolerance import BLOCK_SIDE, CLUSTER_SIDE, FULL_SCALE, Tolerance

_REACH_IN_LIMITS = 3  # a pixel adds at most this many times max_block_bias to its block's sum
_FURTHEST = np.iinfo(np.int16).max
_BAND_ROWS = 32  # stays in the processor's cache


@dataclass(frozen=True)
class Errors:
    """How far a layer is off, in levels. PSNR is in dB, and infinite if nothing is."""

    max_error: float = 0.0
    mean_error: float = 0.0
    differing_share: float = 0.0
    largest_cluster: int = 0
    block_bias: float = 0.0
    psnr: float = math.inf


class LayerDifference:
    """The signed errors of a layer's channels, and what a tolerance makes of them."""

    def __init__(self, errors: Mapping[str, NDArray[Any]], tolerance: Tolerance) -> None:
        self._tolerance = tolerance
        self._distance, mean, square = _magnitudes(list(errors.values()))
        differing = self._distance > tolerance.threshold
        self._count = int(np.count_nonzero(differing))
        cluster, self._cluster_at = _largest_cluster(differing) if self._count else (0, (0, 0))
        # Clipped, or a single far pixel, which the other limits allow, could tip its whole block.
        reach = math.ceil(min(max(_REACH_IN_LIMITS * tolerance.max_block_bias, 1), _FURTHEST))
        biases = ((*_worst_block(error, reach), name) for name, error in errors.items())
        self._bias, self._bias_at, self._biased = max(biases, key=lambda bias: abs(bias[0]))
        self.errors = Errors(
            max_error=float(self._distance.max()),
            mean_error=mean,
            differing_share=self._count / differing.size,
            largest_cluster=cluster,
            block_bias=abs(self._bias),
            psnr=10 * math.log10(FULL_SCALE**2 / square) if square else math.inf,
        )

    def breaches(self, *, is_color: bool) -> Iterator[str]:
        """A sentence for each limit that is broken, which says where it is worst."""
        found, limit = self.errors, self._tolerance
        # Depth and its like come from one sample a pixel, so a single flip can be any size.
        if is_color and found.max_error > limit.max_error:
            y, x = np.unravel_index(self._distance.argmax(), self._distance.shape)
            yield (
                f"the pixel at ({x}, {y}) is off by {found.max_error:.4g} levels; "
                f"max_error is {limit.max_error:g}"
            )
        if found.differing_share > limit.max_share:
            yield (
                f"{self._count} of {self._distance.size} pixels ({found.differing_share:.2%}) are "
                f"off by more than {limit.threshold:g} levels; max_share is {limit.max_share:g}"
            )
        if found.largest_cluster > limit.max_cluster:
            yield (
                f"{found.largest_cluster} pixels differ in the {CLUSTER_SIDE}x{CLUSTER_SIDE} "
                f"square at {self._cluster_at}; max_cluster is {limit.max_cluster}"
            )
        if found.block_bias > limit.max_block_bias:
            yield (
                f"{self._biased} leans by {self._bias:+.3g} levels in the block at "
                f"{self._bias_at}; max_block_bias is {limit.max_block_bias:g}"
            )


def _magnitudes(errors: Sequence[NDArray[Any]]) -> tuple[NDArray[Any], float, float]:
    """Each pixel's largest error, and the mean of all errors' sizes and of their squares."""
    distance = np.zeros(errors[0].shape, np.result_type(*errors))
    total = squares = 0.0
    for error in errors:
        for top in range(0, len(error), _BAND_ROWS):
            rows = slice(top, top + _BAND_ROWS)
            size = np.abs(error[rows])
            np.maximum(distance[rows], size, out=distance[rows])
            values = size.astype(np.float32)
            total += float(values.sum())
            squares += float(np.square(values, out=values).sum())
    count = distance.size * len(errors)
    return distance, total / count, squares / count


def _largest_cluster(differing: NDArray[np.bool_]) -> tuple[int, tuple[int, int]]:
    # The square slides, so that a cluster cannot hide on the border between two fixed blocks.
    counts = _sliding_sums(_sliding_sums(differing.view(np.uint8)).T).T
    y, x = np.unravel_index(counts.argmax(), counts.shape)
    return int(counts[y, x]), (int(x), int(y))


def _sliding_sums(values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The sum of every CLUSTER_SIDE consecutive rows, or of all if there are fewer."""
    span = min(CLUSTER_SIDE, len(values))
    count = len(values) - span + 1
    sums = np.zeros_like(values[:count])
    for offset in range(span):
        sums += values[offset : offset + count]
    return sums


def _worst_block(error: NDArray[Any], reach: int) -> tuple[float, tuple[int, int]]:
    """The signed mean that is furthest from 0, and the corner of its block."""
    rows, columns = (_block_edges(length) for length in error.shape)
    bands = (band.clip(-reach, reach) for band in np.split(error, rows[1:-1]))
    sums = np.add.reduceat([b.sum(axis=0, dtype=np.float32) for b in bands], columns[:-1], axis=1)
    bias = sums / np.outer(np.diff(rows), np.diff(columns))
    row, column = np.unravel_index(np.abs(bias).argmax(), bias.shape)
    return float(bias[row, column]), (int(columns[column]), int(rows[row]))


def _block_edges(length: int) -> NDArray[np.int64]:
    """Cut a side into equal blocks: a sliver at the end would be too small to average noise out."""
    blocks = max(1, length // BLOCK_SIDE)
    return np.arange(blocks + 1, dtype=np.int64) * length // blocks
