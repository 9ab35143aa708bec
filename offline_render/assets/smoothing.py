"""Invents what a heightmap lacks: the land in its holes, and the slopes between its levels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from offline_render.assets.raster import Grid, Mask, strips

# Each level of the pyramid is relaxed about this many samples' worth, within limits.
RELAXATION_BUDGET = 1 << 25
MIN_SWEEPS, MAX_SWEEPS = 3, 64

CONTOUR_REACH = 0.25  # the blur takes a sample beside a contour this near to the contour's height
SETTLING_SWEEPS = 3  # these even out the jaggedness of contours


def fill(values: Grid, missing: Mask) -> None:
    """Stretch a membrane over the missing samples, in place. At least one must be known.

    The known samples are averaged down a pyramid until no hole is left. On the way back up each
    level starts from the coarser one and is relaxed (pull-push: Gortler et al. 1996).
    """
    holed = [rows for rows in strips(values) if missing[rows].any()]
    if not holed:
        return
    for rows in holed:
        np.copyto(values[rows], 0, where=missing[rows])
    coarse = _halve(values)
    share_known = 1 - _halve(missing)
    coarse_missing = share_known == 0
    coarse /= np.maximum(share_known, 0.25, out=share_known)
    del share_known
    fill(coarse, coarse_missing)

    for rows in holed:
        values[rows] += _doubled(coarse, rows, values.shape[1]) * missing[rows]
    work = sum(values[rows].size for rows in holed)
    for _ in range(min(max(RELAXATION_BUDGET // work, MIN_SWEEPS), MAX_SWEEPS)):
        for rows in holed:
            values[rows] += (_blurred(values, rows) - values[rows]) * missing[rows]


def remove_terraces(levels: Grid) -> None:
    """Turn the steps of heights rounded to whole numbers back into slopes, in place.

    A smooth surface is laid through the contour lines, where the true height is known. Samples
    move by up to half a level (a whole one beside the lowest and highest terraces), and cliffs and
    rough ground stay as they are.
    """
    lowest, highest = float(levels.min()), float(levels.max())
    if highest - lowest < 2:
        return
    surface = _through_contours(_halve(levels))
    for rows in strips(levels):
        strip = levels[rows]
        change = _doubled(surface, rows, levels.shape[1]) - strip
        limit = np.clip(1.5 - np.abs(change), 0, 0.5)
        smooth = strip + np.clip(change, -limit, limit)
        # The membrane spans the lowest and highest terraces half a level inside the range. They
        # are often a sea or a summit at exactly that height, so they are eased back to it.
        if strip.min() < lowest + 2:
            smooth -= np.clip(lowest + 1.5 - smooth, 0, 1.5) / 2
        if strip.max() > highest - 2:
            smooth += np.clip(smooth - highest + 1.5, 0, 1.5) / 2
        np.clip(smooth, lowest, highest, out=strip)


def _through_contours(levels: Grid) -> Grid:
    """A smooth surface that is pinned to the contours of gentle slopes, and to all steep ground."""
    surface = np.empty_like(levels)
    free = np.empty(levels.shape, np.bool_)
    for rows in strips(levels):
        blurred, steep = _blurred(levels, rows), _is_steep(levels, rows)
        contour = np.floor(blurred) + 0.5
        free[rows] = ~steep & (np.abs(blurred - contour) > CONTOUR_REACH)
        surface[rows] = np.where(steep, levels[rows], contour)
    if free.all():  # nothing but specks on a plain
        return levels
    fill(surface, free)
    for _ in range(SETTLING_SWEEPS):
        for rows in strips(levels):
            # The limit keeps a cliff from spilling onto the terrace beside it.
            surface[rows] = np.clip(_blurred(surface, rows), levels[rows] - 0.5, levels[rows] + 0.5)
    return surface


def _halve(grid: NDArray[Any]) -> Grid:
    """The mean of each 2x2 block. An odd last row or column counts twice."""
    height, width = grid.shape
    half = np.empty(((height + 1) // 2, (width + 1) // 2), np.float32)
    for rows in strips(half):
        block = grid[2 * rows.start : 2 * rows.stop]
        if len(block) % 2:
            block = np.concatenate([block, block[-1:]])
        pairs = np.add(block[::2], block[1::2], dtype=np.float32)
        np.add(pairs[:, : width - 1 : 2], pairs[:, 1::2], out=half[rows, : width // 2])
        half[rows, width // 2 :] = 2 * pairs[:, -1:]
        half[rows] *= 0.25
    return half


def _doubled(coarse: Grid, rows: slice, width: int) -> Grid:
    """Some rows of the bilinear enlargement of `coarse`: the inverse of `_halve`."""
    block = _with_border(coarse, slice(rows.start // 2, (rows.stop + 1) // 2))
    tall = _interleaved(_interleaved(block.T).T)
    first = rows.start % 2
    return tall[first : first + rows.stop - rows.start, :width]


def _interleaved(block: Grid) -> Grid:
    """Two rows for each inner row of `block`, a quarter of the way to either neighbour."""
    result = np.empty_like(block, shape=(2 * (len(block) - 2), block.shape[1]))
    near, far = 0.75 * block[1:-1], 0.25 * block
    np.add(near, far[:-2], out=result[::2])
    np.add(near, far[2:], out=result[1::2])
    return result


def _blurred(grid: Grid, rows: slice) -> Grid:
    """Some rows of `grid` under the 3x3 binomial filter."""
    block = _with_border(grid, rows)
    for _ in range(2):
        block = block[:-1] + block[1:]
        block = block[:, :-1] + block[:, 1:]
    block *= 1 / 16
    return block


def _is_steep(grid: Grid, rows: slice) -> Mask:
    """Which samples of some rows have more than one contour between opposite neighbours."""
    block = _with_border(grid, rows)
    across = np.abs(block[1:-1, 2:] - block[1:-1, :-2])
    down = np.abs(block[2:, 1:-1] - block[:-2, 1:-1])
    steep: Mask = np.maximum(across, down) > 1
    return steep


def _with_border(grid: Grid, rows: slice) -> Grid:
    """Some rows and one more sample all round, which at the map's edge repeats the edge."""
    block = np.empty((rows.stop - rows.start + 2, grid.shape[1] + 2), np.float32)
    block[0, 1:-1] = grid[max(rows.start - 1, 0)]
    block[1:-1, 1:-1] = grid[rows]
    block[-1, 1:-1] = grid[min(rows.stop, len(grid) - 1)]
    block[:, 0], block[:, -1] = block[:, 1], block[:, -2]
    return block
