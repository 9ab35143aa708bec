"""Geomipmapping: which patches of the quadtree a frame draws, and drawing them."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from offline_render.gpu import Gpu, Indirect
from offline_render.passes.blocks import Block, Vector
from offline_render.passes.queues import Queue, Queues
from offline_render.passes.raster import Canvas
from offline_render.passes.selection import select, windows_over
from offline_render.passes.terrain.bounds import (
    MORPH_RANGE,
    PATCH_CELLS,
    SMOOTH_ERROR_RATIO,
    Grid,
    node_bounds,
)
from offline_render.passes.terrain.field import Field
from offline_render.passes.terrain.ground import Ground
from offline_render.passes.view import PLANET_RADIUS_M, Eye

TRIANGLES_PER_PATCH = 2 * PATCH_CELLS**2

_FINEST_CELL_M = 0.25
_ROOT_SIDE_M = 64_000.0
_MAX_LEVELS = 24  # see shaders/lists/windows.glsl
_LONGEST_RANGE_NODES = 250  # where a cell is a quarter of a pixel wide at 1080p
_TYPICAL_PERCENTILE = 80
_LEAST_HORIZON_M = 20_000.0


@dataclass(frozen=True)
class Patches:
    """The patches of one frame."""

    queue: Queue
    blocks: Block

    @property
    def shading(self) -> Block:
        """The blocks that shaders/terrain/shade.glsl reads."""
        return {"ground": self.blocks["ground"]}

    def draw(self, canvas: Canvas) -> None:
        """Rasterise them."""
        queue = self.queue
        canvas.draw(
            "terrain/draw",
            Indirect(queue.state),
            patches=queue.items,
            capacity=queue.capacity,
            state=queue.state,
            **self.blocks,
        )


class Quadtree:
    """The bounds of the ground at every level, from finer than the map to beyond the horizon."""

    def __init__(self, gpu: Gpu, ground: Ground, error_px: float) -> None:
        self._gpu, self._ground, self._error_px = gpu, ground, error_px
        spacing_m = float(ground.map.spacing_m.max())
        above = max(math.ceil(math.log2(_ROOT_SIDE_M / (PATCH_CELLS * spacing_m))), 0) + 1
        above = min(above, _MAX_LEVELS)
        below = min(max(math.ceil(math.log2(spacing_m / _FINEST_CELL_M)), 0), _MAX_LEVELS - above)
        levels = np.arange(below + above)
        self._unit_m = ground.map.spacing_m / 2**below
        self._node_m = PATCH_CELLS * self._unit_m * 2.0 ** levels[:, None]

        tables = _bordered_tables(ground, above)
        table = gpu.buffer(sum(level.nbytes for level in tables))
        gpu.upload(table, np.concatenate([level.ravel() for level in tables]))
        firsts = np.cumsum([0] + [level[..., 0].size for level in tables[:-1]]).tolist()
        error_scale = SMOOTH_ERROR_RATIO ** np.maximum(below - levels, 0)
        least_error = ((self._node_m / PATCH_CELLS) ** 2).sum(axis=1) / (8 * PLANET_RADIUS_M)
        worst = np.array([table[..., 0].max() for table in tables[:1] * below + tables])
        self._worst_error = worst * error_scale + least_error
        self._tallest_block = ground.highest - ground.lowest
        self._longest_range = _LONGEST_RANGE_NODES * self._node_m.min(axis=1)
        self._block = {
            "table": table,
            "table_first": [0] * below + firsts,
            "table_size": [(0, 0)] * below + [level.shape[1::-1] for level in tables],
            "error_scale": error_scale.tolist(),
            "least_error": least_error.tolist(),
            "longest_range": self._longest_range.tolist(),
            "map_level": below,
            "unit_m": self._unit_m,
            "morph_range": MORPH_RANGE,
        }

    def select(self, queues: Queues, eye: Eye) -> Patches:
        """The coarsest patches in view whose error on screen is within the limit."""
        origin = -self._ground.map.coordinates(np.zeros(2)) * self._ground.map.spacing_m
        unit, fraction = np.divmod((eye.position[:2] - origin) / self._unit_m, 1)
        range_per_error = eye.focal_px / self._error_px
        quadtree = {
            **self._block,
            "camera_unit": unit.astype(int),
            "camera_fraction": fraction,
            "range_per_error": range_per_error,
        }
        low, high = eye.footprints(self._ranges(eye, range_per_error), np.zeros(len(self._node_m)))
        windows = windows_over((low - origin) / self._node_m, (high - origin) / self._node_m)
        blocks = {"eye": eye.block, "quadtree": quadtree, "windows": windows}
        queue = select(self._gpu, queues, "patches", "terrain/select", **blocks)
        return Patches(queue, {**blocks, "ground": self._ground.seen_from(eye.position)})

    def _ranges(self, eye: Eye, range_per_error: float) -> Vector:
        """How far from the camera a patch of each level can reach."""
        ground = self._ground
        splits = MORPH_RANGE * np.minimum(self._worst_error * range_per_error, self._longest_range)
        relief_m = ground.highest - ground.lowest
        horizon = _LEAST_HORIZON_M + sum(
            math.sqrt(2 * PLANET_RADIUS_M * max(height, 0))
            for height in (eye.altitude - ground.lowest, relief_m)
        )
        # A parent is judged by the block around it, which is at most this wide and high.
        diagonals = 3 * np.hypot(*self._node_m.T) + self._tallest_block
        return np.append((splits + diagonals)[1:], horizon + abs(eye.altitude - ground.lowest))


def _bordered_tables(ground: Ground, count: int) -> list[Grid]:
    """The map's bounds, each level in a border of one node that stands for all land outside."""
    tables = list(itertools.islice(node_bounds(ground.map.heights), count))
    outside_errors = np.maximum(
        _typical_errors(tables), _surround_errors(ground.surround, ground.map, count)
    )
    margin = 2 * float(tables[0][..., 0].max())
    cells = np.array(ground.map.heights.shape) - 1
    outside_error, bordered = 0.0, []
    for level, inside in enumerate(tables):
        outside_error = max(float(outside_errors[level]), MORPH_RANGE * outside_error)
        outside = np.array([outside_error, ground.lowest - margin, ground.highest + margin])
        table = np.tile(outside.astype(np.float32), (len(inside) + 2, inside.shape[1] + 2, 1))
        table[1:-1, 1:-1, 0] = np.maximum(inside[..., 0], outside_error)
        rows, columns = cells // (PATCH_CELLS << level)  # wholly inside the map
        table[1 : rows + 1, 1 : columns + 1] = inside[:rows, :columns]
        bordered.append(table)
    return bordered


def _typical_errors(tables: list[Grid]) -> Vector:
    return np.array([np.percentile(table[..., 0], _TYPICAL_PERCENTILE) for table in tables])


def _surround_errors(surround: Field, inner: Field, count: int) -> Vector:
    """The surround's typical error at the spacing of each of the map's levels."""
    errors = _typical_errors(list(itertools.islice(node_bounds(surround.heights), count)))
    levels = np.arange(count) + math.log2(inner.spacing_m.max() / surround.spacing_m.max())
    smoothness = SMOOTH_ERROR_RATIO ** np.maximum(-levels, 0)
    return np.asarray(np.interp(levels, np.arange(count), errors) * smoothness)
