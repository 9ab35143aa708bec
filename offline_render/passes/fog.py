"""Height fog in froxels, lit by the sky and by the sun where land and cloud let it through."""

import math

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block
from offline_render.passes.moment import Moment
from offline_render.scene import Quality, Scene

# A froxel's side in pixels, and the number of slices.
_FROXELS: dict[Quality, tuple[int, int]] = {
    "draft": (16, 48),
    "standard": (12, 96),
    "high": (8, 128),
    "ultra": (4, 256),
}
_LONGEST_SIDE_PX = 1920  # a larger image gets larger froxels, not more


def light_fog(
    gpu: Gpu, scene: Scene, moment: Moment, daylight: Block, shadows: Block
) -> Block | None:
    """The `fog` block, with the volume that it names filled in."""
    if (fog := scene.fog) is None:
        return None
    time, eye = moment.time, moment.eye
    side_px, slices = _FROXELS[scene.output.quality]
    froxel_px = side_px * max(max(eye.size) / _LONGEST_SIDE_PX, 1)
    columns, rows = (math.ceil(side / froxel_px) + 1 for side in eye.size)
    grid = columns, rows, slices
    froxels = gpu.scratch_image("froxels", grid, "rg32f")
    integrated = gpu.scratch_image("fog", grid, "rgba32f")
    block = {
        "present": True,
        "integrated": integrated,
        "grid": grid,
        "extinction_per_m": fog.density.at(time),
        "base": fog.base.at(time),
        "falloff_m": fog.falloff.at(time),
        "anisotropy": fog.anisotropy.at(time),
        "albedo": fog.color.at(time),
    }
    common = {"eye": eye.block, "fog": block, **daylight}
    gpu.run("fog/inject", grid, patchiness=0.5, result=froxels, **common, **shadows)
    gpu.run("fog/integrate", (columns, rows), froxels=froxels, result=integrated, **common)
    return block
