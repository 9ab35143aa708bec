"""The ground on the device, and surveys of it for the host."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block, Vector
from offline_render.passes.terrain.field import Field, load_fields
from offline_render.passes.textures import build_mips, mipmapped_image
from offline_render.scene import Terrain

_COARSEST_FOLLOWED_M = 2.0
_FOLLOWED_REACH = 48  # lattice points
_CUBIC_B_SPLINE = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6


@dataclass(frozen=True)
class Survey:
    """Heights on a square lattice, as [row, column] from `corner` in the south-west."""

    corner: Vector
    heights: NDArray[np.float32]


class Ground:
    """The height of the land everywhere. shaders/terrain/ground.glsl defines it."""

    def __init__(self, gpu: Gpu, terrain: Terrain | None, seed: int) -> None:
        self._gpu = gpu
        self.map, self.surround = load_fields(gpu, terrain, seed)
        self.lowest = float(min(self.map.heights.min(), self.surround.heights.min()))
        self.highest = float(max(self.map.heights.max(), self.surround.heights.max()))
        self._fields = {"map": self.map, "surround": self.surround}
        self._textures = {name: self._upload(field) for name, field in self._fields.items()}
        self._surveyed = functools.lru_cache(maxsize=32)(self._survey)

    def seen_from(self, place: Vector) -> Block:
        """The `ground` block, for offsets that are measured from `place`."""
        block: dict[str, object] = {"highest": self.highest}
        for name, field in self._fields.items():
            texel, fraction = np.divmod(field.coordinates(place[:2]), 1)
            camera = {"camera_texel": texel.astype(int), "camera_fraction": fraction}
            block[name] = {**self._textures[name], **camera}
        return block

    def survey(self, place: Vector, spacing_m: float, reach: int) -> Survey:
        """A lattice that extends at least `reach` points around `place`.

        A new one waits for the device, so ask before recording a frame.
        """
        column, row = (round(value / spacing_m / reach) for value in place[:2])
        return self._surveyed(column, row, spacing_m, reach)

    def height_at(self, x: float, y: float) -> float:
        """The height that a camera follows: smooth in its second derivative, so it never jolts."""
        if self.lowest == self.highest:
            return self.lowest
        place = np.array([x, y])
        spacing_m = min(float(self.map.spacing_m.min()) / 2, _COARSEST_FOLLOWED_M)
        survey = self.survey(place, spacing_m, _FOLLOWED_REACH)
        (column, row), within = np.divmod((place - survey.corner) / spacing_m, 1)
        east, north = within[:, None] ** np.arange(4) @ _CUBIC_B_SPLINE
        near = survey.heights[int(row) - 1 : int(row) + 3, int(column) - 1 : int(column) + 3]
        return float(north @ near @ east)

    def _survey(self, column: int, row: int, spacing_m: float, reach: int) -> Survey:
        half = math.ceil(1.5 * reach)
        side = 2 * half + 1
        corner = (np.array([column, row]) * reach - half) * spacing_m
        heights = self._gpu.scratch_buffer("survey", 4 * side * side)
        self._gpu.run(
            "terrain/survey",
            (side, side),
            ground=self.seen_from(corner),
            spacing_m=spacing_m,
            side=side,
            heights=heights,
        )
        return Survey(corner, self._gpu.read(heights, np.float32, (side, side)))

    def _upload(self, field: Field) -> Block:
        gpu = self._gpu
        heights = gpu.image(field.size, "r32f")
        gpu.upload(heights, field.heights)
        slopes = mipmapped_image(gpu, field.size, "rg16f")
        gpu.run(
            "terrain/slopes",
            field.size,
            heights=heights,
            periodic=field.periodic,
            spacing_m=field.spacing_m,
            slopes=slopes.level(0),
        )
        build_mips(gpu, slopes)
        return {
            "heights": heights,
            "slopes": slopes,
            "size": field.size,
            "periodic": field.periodic,
            "texels_per_m": 1 / field.spacing_m,
        }
