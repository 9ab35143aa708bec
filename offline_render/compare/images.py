"""Compares two pictures. Each check looks for one kind of fault and says where it is worst."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from offline_render.compare.tolerance import BLOCK_SIDE, CLUSTER_SIDE, DEFAULT, Tolerance
from offline_render.errors import InputError

CHANNEL_NAMES = ("red", "green", "blue")


@dataclass(frozen=True)
class Comparison:
    """The verdict on two pictures: one sentence for each limit that they break."""

    reasons: tuple[str, ...]

    @property
    def alike(self) -> bool:
        """Whether the pictures are within the tolerance."""
        return not self.reasons

    def __bool__(self) -> bool:
        return self.alike


@dataclass(frozen=True)
class _Difference:
    error: NDArray[np.int16]  # actual less expected: [row, column, channel]
    outliers: NDArray[np.bool_]  # [row, column]


def compare(
    actual: NDArray[np.uint8], expected: NDArray[np.uint8], tolerance: Tolerance = DEFAULT
) -> Comparison:
    """Compare two uint8 RGB pictures, indexed [row, column, channel]."""
    for image in (actual, expected):
        if image.dtype != np.uint8 or image.shape[2:] != (len(CHANNEL_NAMES),) or not image.size:
            raise InputError(
                f"Cannot compare a {image.dtype} array of shape {image.shape}: "
                "a picture is uint8, of shape (height, width, 3), and not empty."
            )
    if actual.shape != expected.shape:
        return Comparison((f"the size is {_size(actual)}, not {_size(expected)}",))
    error = np.subtract(actual, expected, dtype=np.int16)
    far = np.abs(error) > tolerance.pixel_threshold
    difference = _Difference(error, far[..., 0] | far[..., 1] | far[..., 2])
    findings = (check(difference, tolerance) for check in _CHECKS)
    return Comparison(tuple(finding for finding in findings if finding))


def _size(image: NDArray[np.uint8]) -> str:
    return f"{image.shape[1]}x{image.shape[0]}"


def _too_many_outliers(difference: _Difference, tolerance: Tolerance) -> str | None:
    count, total = np.count_nonzero(difference.outliers), difference.outliers.size
    if count <= tolerance.outlier_share * total:
        return None
    return (
        f"{count} of {total} pixels ({count / total:.2%}) are off by more than "
        f"{tolerance.pixel_threshold} levels; the limit is {tolerance.outlier_share:.2%}"
    )


def _clustered_outliers(difference: _Difference, tolerance: Tolerance) -> str | None:
    # The square slides, so that a cluster cannot hide on the border between two fixed blocks.
    counts = _sliding_sums(_sliding_sums(difference.outliers.view(np.uint8)).T).T
    y, x = np.unravel_index(counts.argmax(), counts.shape)
    if counts[y, x] <= tolerance.cluster_outliers:
        return None
    return (
        f"{counts[y, x]} outliers cluster in the {CLUSTER_SIDE}x{CLUSTER_SIDE} square at "
        f"({x}, {y}); the limit is {tolerance.cluster_outliers}"
    )


def _sliding_sums(values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The sum of every CLUSTER_SIDE consecutive rows, or of all if there are fewer."""
    span = min(CLUSTER_SIDE, len(values))
    count = len(values) - span + 1
    sums = np.zeros_like(values[:count])
    for offset in range(span):
        sums += values[offset : offset + count]
    return sums


def _biased_block(difference: _Difference, tolerance: Tolerance) -> str | None:
    # Clipped, or a single outlier, which the other checks allow, could tip its whole block.
    error = difference.error.clip(-tolerance.pixel_threshold, tolerance.pixel_threshold)
    rows, columns = (_block_edges(length) for length in error.shape[:2])
    bands = [band.sum(axis=0, dtype=np.int32) for band in np.split(error, rows[1:-1])]
    sums = np.add.reduceat(bands, columns[:-1], axis=1)
    bias = sums / np.outer(np.diff(rows), np.diff(columns))[..., np.newaxis]
    row, column, channel = np.unravel_index(np.abs(bias).argmax(), bias.shape)
    worst = bias[row, column, channel]
    if abs(worst) <= tolerance.block_bias:
        return None
    return (
        f"{CHANNEL_NAMES[channel]} is off by {worst:+.2f} levels on average in the block at "
        f"({columns[column]}, {rows[row]}); the limit is {tolerance.block_bias:g}"
    )


def _block_edges(length: int) -> NDArray[np.int64]:
    """Cut a side into equal blocks: a sliver at the end would be too small to average noise out."""
    blocks = max(1, length // BLOCK_SIDE)
    return np.arange(blocks + 1, dtype=np.int64) * length // blocks


_CHECKS: tuple[Callable[[_Difference, Tolerance], str | None], ...] = (
    _too_many_outliers,
    _clustered_outliers,
    _biased_block,
)
