"""The frame's central view, and the views that are accumulated to make the frame."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from offline_render.passes.blocks import Block, Size, Vector, anchor
from offline_render.scene import Pose, Quality

PLANET_RADIUS_M = 6_360_000.0
NEAR_M = 0.02
TILE_PIXELS = 2**22

# The samples of a pixel in each view, and the views in a frame.
SAMPLES: dict[Quality, int] = {"draft": 2, "standard": 8, "high": 8, "ultra": 8}
VIEWS: dict[Quality, int] = {"draft": 1, "standard": 1, "high": 4, "ultra": 16}

_CULLING_MARGIN_PX = 1.5
_R2_STEP = np.array([0.7548776662, 0.5698402910])  # Roberts's low-discrepancy sequence
_JITTER_PX = 0.35  # the spacing of eight samples in a pixel


@dataclass(frozen=True)
class View:
    """One rendering into a visibility buffer; see shaders/raster/view.glsl."""

    clip_from_world: Vector
    ray_from_pixel: Vector
    image_size: Size
    tile_origin: Size
    tile_size: Size
    samples: int
    index: int = 0


class Eye:
    """The camera of a frame. Every position given to a kernel is measured from it."""

    def __init__(self, pose: Pose, size: Size) -> None:
        width, height = self.size = size
        self.position = pose.position
        self.altitude = float(pose.position[2])
        self.focal_px = height / (2 * math.tan(pose.fov / 2))
        self._view_from_world = pose.world_from_view.T
        self._pixel_from_view = np.array(
            [[self.focal_px, 0, width / 2], [0, self.focal_px, height / 2], [0, 0, 1]]
        )
        x, y = ((side / 2 + _CULLING_MARGIN_PX) / self.focal_px for side in size)
        sides = np.array([[1, 0, x], [-1, 0, x], [0, 1, y], [0, -1, y]]) @ self._view_from_world
        self.sides = sides / np.linalg.norm(sides, axis=1, keepdims=True)
        edges = np.array([[x, y, 1], [-x, y, 1], [x, -y, 1], [-x, -y, 1], [0, 0, 0]])
        reach = np.clip(edges @ self._view_from_world, -1, 1)[:, :2]
        self._footprint = reach.min(axis=0), reach.max(axis=0)
        self.block: Block = {
            "ray_from_pixel": np.linalg.inv(self._pixel_from_view @ self._view_from_world),
            "sides": self.sides,
            "size": size,
            "focal_px": self.focal_px,
            "altitude": self.altitude,
            "planet_radius": PLANET_RADIUS_M,
            "anchor": anchor(self.position),
        }

    def footprints(self, ranges_m: Vector, margins_m: Vector) -> tuple[Vector, Vector]:
        """For each range, the world corners of a rectangle under all that is seen within it."""
        low, high = self._footprint
        ranges, margins = ranges_m[:, None], margins_m[:, None]
        here = self.position[:2]
        return here + low * ranges - margins, here + high * ranges + margins

    def views(self, quality: Quality, tile_size: Size | None) -> Iterator[View]:
        """Slightly shifted views of each tile. The first of them is not shifted."""
        samples, count = SAMPLES[quality], VIEWS[quality]
        for (origin, size), index in itertools.product(_tiles(self.size, tile_size), range(count)):
            pixel_from_view = self._pixel_from_view.copy()
            pixel_from_view[:2, 2] -= _JITTER_PX * ((0.5 + index * _R2_STEP) % 1 - 0.5)
            pixel_from_world = pixel_from_view @ self._view_from_world
            clip_from_world = np.zeros((4, 4))
            clip_from_world[[0, 1, 3], :3] = pixel_from_world
            clip_from_world[2, 3] = NEAR_M
            ray_from_pixel = NEAR_M * np.linalg.inv(pixel_from_world)
            yield View(clip_from_world, ray_from_pixel, self.size, origin, size, samples, index)


def _tiles(size: Size, tile_size: Size | None) -> Iterator[tuple[Size, Size]]:
    width, height = size
    columns, rows = tile_size or (width, max(TILE_PIXELS // width, 1))
    for y, x in itertools.product(range(0, height, rows), range(0, width, columns)):
        yield (x, y), (min(columns, width - x), min(rows, height - y))
