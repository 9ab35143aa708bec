"""What every heightmap reader returns, and the checks that they share."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from offline_render.scene import Terrain

Grid: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]

MAX_SIDE = 16385
STRIP_SAMPLES = 1 << 17


class MapError(Exception):
    """A heightmap is broken or ambiguous. `load_heightfield` adds the name of the file."""


@dataclass(frozen=True)
class Placement:
    """Where a DEM's samples lie, in the units of its coordinate system."""

    corner: tuple[float, float]  # the outer corner of the file's first cell
    cell: tuple[float, float]  # the step in x to the next column, and in y to the next row
    crs: str | None  # as WKT, or in Arc/Info's older form


@dataclass(frozen=True)
class Raster:
    """The samples of a file within the crop window, as stored."""

    bands: list[NDArray[Any]]  # grey, or red, green and blue
    window: tuple[slice, slice]  # the rows and columns of the file that `bands` hold
    hidden: Mask | None = None  # samples that are transparent or masked
    no_data: float | None = None
    placement: Placement | None = None
    scale: float = 1.0  # height = stored value * scale + offset
    offset: float = 0.0
    unit: str | None = None  # of heights, as the file spells it
    bits: int | None = None  # of a sample, if fewer than its type has


def window_of(terrain: Terrain, rows: int, columns: int) -> tuple[slice, slice]:
    """The rows and columns to read from a file of this many."""
    left, top, width, height = terrain.crop or (0, 0, columns, rows)
    if left + width > columns or top + height > rows:
        raise MapError(
            f"terrain.crop = [{left}, {top}, {width}, {height}] reaches outside the map, which has "
            f"{columns} x {rows} samples. It is [left, top, width, height]"
        )
    if min(width, height) < 2:
        raise MapError(f"it has {width} x {height} samples, and land needs at least 2 x 2")
    if max(width, height) > MAX_SIDE:
        raise MapError(
            f"{width} x {height} samples are more than the limit of {MAX_SIDE} a side. "
            "Choose a part with terrain.crop"
        )
    return slice(top, top + height), slice(left, left + width)


def strips(grid: NDArray[Any]) -> list[slice]:
    """Runs of rows that fit the processor's cache, so that temporaries stay small and quick."""
    rows, columns = grid.shape
    step = max(1, STRIP_SAMPLES // columns)
    return [slice(top, min(top + step, rows)) for top in range(0, rows, step)]
