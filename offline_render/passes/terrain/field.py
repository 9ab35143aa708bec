"""Grids of heights: the scene's map, and the endless land that surrounds it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Vector
from offline_render.passes.landforms import Landform, bake_land
from offline_render.scene import Terrain

_PROCEDURAL_SAMPLES = 2048
_SURROUND_SAMPLES = 1024
_SURROUND_SCALE = 3.0  # times the map's longer side
_MOUNTAINOUS_RELIEF = 0.09  # height range over that side
_FLAT_SPACING_M = 1024.0


@dataclass(frozen=True, eq=False)
class Field:
    """Heights in metres, centred on the origin. Row 0 is the southernmost."""

    heights: NDArray[np.float32]
    spacing_m: Vector
    periodic: bool

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        return self.heights.shape[1], self.heights.shape[0]

    def coordinates(self, place: Vector) -> Vector:
        """A place in samples from the south-west corner."""
        return np.asarray(place / self.spacing_m + (np.array(self.size) - 1) / 2)


def load_fields(gpu: Gpu, terrain: Terrain | None, seed: int) -> tuple[Field, Field]:
    """The map and its surround."""
    if terrain is None:
        flat = Field(np.zeros((2, 2), np.float32), np.full(2, _FLAT_SPACING_M), periodic=True)
        return flat, flat
    if terrain.heightmap is None:
        size, (low, high) = terrain.procedural_size, terrain.procedural_height_range
        landform = _landform_like(high - low, max(size))
        heights = low + (high - low) * bake_land(gpu, landform, seed, _PROCEDURAL_SAMPLES)
    else:
        from offline_render.assets.heightmap import load_heightfield

        loaded = load_heightfield(terrain)
        heights, size, (low, high) = loaded.heights[::-1], loaded.size, loaded.height_range
        landform = _landform_like(high - low, max(size))
    spacing = np.array(size) / (np.array(heights.shape[::-1]) - 1)
    around = low + (high - low) * bake_land(gpu, landform, seed + 1, _SURROUND_SAMPLES)
    around_spacing = np.full(2, _SURROUND_SCALE * max(size) / _SURROUND_SAMPLES)
    return Field(heights, spacing, terrain.heightmap is None), Field(around, around_spacing, True)


def _landform_like(relief_m: float, side_m: float) -> Landform:
    return "mountains" if relief_m > _MOUNTAINOUS_RELIEF * side_m else "hills"
