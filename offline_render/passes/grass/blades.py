"""Which blades a frame needs, growing them, and drawing them."""

import math
from dataclasses import dataclass

import numpy as np

from offline_render.gpu import Buffer, Download, Gpu, Indirect
from offline_render.passes.blocks import Block, Vector
from offline_render.passes.moment import Moment
from offline_render.passes.queues import Queue, Queues
from offline_render.passes.raster import Canvas
from offline_render.passes.selection import select, windows_over
from offline_render.scene import Grass, Quality

# In pixels: how wide thinning keeps blades, and how far their segments may stray from the curve.
_DETAIL: dict[Quality, tuple[float, float]] = {
    "draft": (1.0, 0.7),
    "standard": (0.6, 0.35),
    "high": (0.35, 0.2),
    "ultra": (0.2, 0.1),
}
_BLADES_PER_CELL = 128  # see shaders/grass/sward.glsl
_LONGEST_BLADE = 2.4  # times the scene's `height`
_SPARSE_HEIGHT_PX = 6.0  # shorter blades than this on screen thin faster
_RANGE_PER_SPARSE = 3.0
_LOST_SHARE = 1 / 32  # of the farthest blades, which belong to levels too coarse to list
_LONGEST_SHADOW = 8.0  # times a blade's length; further on, others have hidden the sun anyway

# In cells of level 0. They bound the work for a very long lens.
_FARTHEST_FULL = 300
_FARTHEST_SPARSE = 2000


@dataclass(frozen=True)
class Blades:
    """The blades of one frame."""

    cells: Queue
    records: Buffer
    planted: Buffer
    blocks: Block
    tally: Download  # the blades in view, and their triangles

    def draw(self, canvas: Canvas) -> None:
        """Rasterise them."""
        canvas.draw(
            "grass/draw",
            Indirect(self.cells.state),
            capacity=self.cells.capacity,
            state=self.cells.state,
            blades=self.records,
            planted=self.planted,
            **self.blocks,
        )


class Layer:
    """One layer of grass."""

    def __init__(self, gpu: Gpu, grass: Grass, quality: Quality) -> None:
        self._gpu, self.grass = gpu, grass
        self._width_px, self._tolerance_px = _DETAIL[quality]
        self.reach_m = _LONGEST_BLADE * grass.height
        # The levels hold 1 + 1/4 + 1/16 + ... times the blades of the first.
        self._cell_m = math.sqrt(4 / 3 * _BLADES_PER_CELL / grass.density)

    def grow(self, queues: Queues, moment: Moment, land: Block, shadow_range_m: float) -> Blades:
        """Grow the blades in view, and those whose shadows are, out to `shadow_range_m`."""
        gpu, eye = self._gpu, moment.eye
        grass = self._block(moment)
        shadow_m = self.reach_m / max(moment.sun[2], 1 / _LONGEST_SHADOW) if shadow_range_m else 0
        ranges = _level_ranges(grass)
        sides = self._cell_m * 2.0 ** np.arange(len(ranges))[:, None]
        low, high = eye.footprints(ranges, np.full(len(ranges), self.reach_m + shadow_m))
        windows = windows_over(low / sides, high / sides)
        blocks = {"eye": eye.block, "grass": grass}
        placed = {
            "ground": land["ground"],
            "windows": windows,
            "grass_windows": {
                "corners": windows["first_cell"] * sides - eye.position[:2],
                "shadow_sweep": -moment.sun * shadow_m,
                "shadow_range_m": shadow_range_m + shadow_m,
            },
            **blocks,
        }
        cells = select(gpu, queues, "cells", "grass/select", **placed)

        def scratch(parameter: str, count: int) -> Buffer:
            return gpu.scratch_buffer(parameter, count * gpu.stride("grass/grow", parameter))

        records = scratch("blades", cells.capacity * _BLADES_PER_CELL)
        planted, tally = scratch("planted", cells.capacity), scratch("tally", 2)
        gpu.fill(tally, 0)
        gpu.run(
            "grass/grow",
            Indirect(cells.state),
            cells=cells.items,
            capacity=cells.capacity,
            state=cells.state,
            sun=moment.sun,
            blades=records,
            planted=planted,
            tally=tally,
            noise=land["noise"],
            wind=moment.wind,
            **placed,
        )
        return Blades(cells, records, planted, blocks, gpu.download(tally, np.uint32, 2))

    def _block(self, moment: Moment) -> Block:
        grass, focal_px, cell_m = self.grass, moment.eye.focal_px, self._cell_m
        full_m = min(grass.width * focal_px / self._width_px, _FARTHEST_FULL * cell_m)
        sparse_m = min(grass.height * focal_px / _SPARSE_HEIGHT_PX, _FARTHEST_SPARSE * cell_m)
        return {
            "present": True,
            "color": grass.color.at(moment.time),
            "dryness": grass.dryness,
            "length_m": grass.height,
            "width_m": grass.width,
            "density": grass.density,
            "reach_m": self.reach_m,
            "cell_m": cell_m,
            "full_m": full_m,
            "sparse_m": sparse_m,
            "range_m": _RANGE_PER_SPARSE * sparse_m,
            "tolerance_px": self._tolerance_px,
        }


def _level_ranges(grass: Block) -> Vector:
    """Where each level's last blade is thinned away: the inverse of the shader's rank_limit()."""
    full, sparse, farthest = grass["full_m"], grass["sparse_m"], grass["range_m"]
    least_rank = _LOST_SHARE * min(full / (farthest * (1 + farthest / sparse)), 1)
    ranks = 0.25 ** np.arange(1, math.ceil(math.log(least_rank, 0.25)) + 1)
    ranges = sparse / 2 * (np.sqrt(1 + 4 * full / (ranks * sparse)) - 1)
    return np.asarray(np.minimum(ranges, farthest))
