"""Procedural land from a seed, and the drainage of any land."""

from contextlib import ExitStack
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from offline_render.errors import InputError
from offline_render.gpu import Gpu
from offline_render.passes.bakes import cached
from offline_render.passes.landforms.erosion import erode
from offline_render.passes.landforms.flow import JITTER, allocate, drainage
from offline_render.passes.landforms.recipes import RECIPES
from offline_render.resources import SHADERS

__all__ = ["RELIEF", "SEA_LEVEL", "Landform", "bake_land", "drainage"]

Landform = Literal["plains", "hills", "mountains", "dunes", "islands"]

RESOLUTIONS = (256, 512, 1024, 2048, 4096)

RELIEF: dict[Landform, float] = {
    "plains": 0.012,
    "hills": 0.045,
    "mountains": 0.15,
    "dunes": 0.017,
    "islands": 0.065,
}
"""The range of heights, over the width of the tile, at which slopes are natural."""

SEA_LEVEL = 0.12
"""Where the coast of "islands" lies, between 0 and 1."""


def bake_land(gpu: Gpu, landform: Landform, seed: int, resolution: int) -> NDArray[np.float32]:
    """Return a square, periodic heightfield that spans 0 to 1, sampled at the centres of cells.

    A higher resolution adds detail to the same land. The result is cached on disk.
    """
    if landform not in get_args(Landform):
        raise InputError(f"{landform!r} is no landform: use {', '.join(get_args(Landform))}.")
    if resolution not in RESOLUTIONS:
        raise InputError(f"Land is baked at a resolution in {RESOLUTIONS}, not {resolution}.")
    seed %= 2**32
    recipe = RECIPES.get(landform)

    def bake() -> NDArray[np.float32]:
        raw = erode(gpu, recipe, seed, resolution) if recipe else _dunes(gpu, seed, resolution)
        heights: NDArray[np.float32] = (raw - raw.min()).astype(np.float32)
        heights /= heights.max()
        return heights

    sources = sorted((SHADERS / "landforms").rglob("*.comp"))
    kernels = [path.relative_to(SHADERS).with_suffix("").as_posix() for path in sources]
    return cached(landform, kernels, (recipe, JITTER, seed, resolution), bake)


def _dunes(gpu: Gpu, seed: int, resolution: int) -> NDArray[np.float32]:
    shape = (resolution, resolution)
    with ExitStack() as cleanup:
        heights = allocate(gpu, cleanup, resolution**2)
        gpu.run("landforms/dunes", shape, heights=heights, side=resolution, seed=seed)
        return gpu.read(heights, np.float32, shape)
