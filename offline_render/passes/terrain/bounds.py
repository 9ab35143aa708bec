"""Height bounds and de Boer's error for every node of a heightfield's quadtree."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

PATCH_CELLS = 16
MORPH_RANGE = 1.3

Grid = NDArray[np.float32]

# From a level to the one with half its spacing, where the surface is smooth.
SMOOTH_ERROR_RATIO = 0.25


def node_bounds(heights: Grid) -> Iterator[Grid]:
    """[row, column, (error, low, high)] of each level, without end; the first has every sample.

    A node's error bounds how far its triangles lie from the surface. Each level adds its own
    departure from the next finer one to that one's error, cell by cell.
    """
    low = _over_blocks(np.minimum, _over_cells(np.minimum, heights), PATCH_CELLS)
    high = _over_blocks(np.maximum, _over_cells(np.maximum, heights), PATCH_CELLS)
    vertices, cell_errors = _coarsened(heights, None)
    # The finest triangles cut the corners of the smooth surface through their vertices.
    error = SMOOTH_ERROR_RATIO * _over_blocks(np.maximum, cell_errors, PATCH_CELLS // 2)
    low, high = low - 2 * error, high + 2 * error
    cell_errors *= 1 + SMOOTH_ERROR_RATIO
    while True:
        yield np.stack([error, low, high], axis=-1)
        low, high = _over_blocks(np.minimum, low, 2), _over_blocks(np.maximum, high, 2)
        error = np.maximum(
            _over_blocks(np.maximum, cell_errors, PATCH_CELLS),
            MORPH_RANGE * _over_blocks(np.maximum, error, 2),
        )
        vertices, cell_errors = _coarsened(vertices, cell_errors)


def _coarsened(vertices: Grid, cell_errors: Grid | None) -> tuple[Grid, Grid]:
    """Every other vertex, and the error of each cell between them."""
    vertices = np.pad(vertices, [(0, 1 - side % 2) for side in vertices.shape], mode="edge")
    coarse = vertices[::2, ::2]
    along_x = np.abs(vertices[::2, 1::2] - (coarse[:, :-1] + coarse[:, 1:]) / 2)
    along_y = np.abs(vertices[1::2, ::2] - (coarse[:-1] + coarse[1:]) / 2)
    errors = np.abs(vertices[1::2, 1::2] - (coarse[:-1, :-1] + coarse[1:, 1:]) / 2)
    for edge in (along_x[:-1], along_x[1:], along_y[:, :-1], along_y[:, 1:]):
        np.maximum(errors, edge, out=errors)
    if cell_errors is not None:
        errors += _over_blocks(np.maximum, cell_errors, 2)
    return coarse, errors


def _over_cells(extreme: np.ufunc, vertices: Grid) -> Grid:
    rows = extreme(vertices[:-1], vertices[1:])
    return np.asarray(extreme(rows[:, :-1], rows[:, 1:]))


def _over_blocks(extreme: np.ufunc, grid: Grid, side: int) -> Grid:
    for _ in range(2):
        result = grid[::side].copy()
        for offset in range(1, side):
            rows = grid[offset::side]
            extreme(result[: len(rows)], rows, out=result[: len(rows)])
        grid = result.T
    return grid
