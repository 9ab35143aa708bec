"""The shadows of the land, as nested maps around the camera."""

import math

import numpy as np

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block
from offline_render.passes.moment import Moment
from offline_render.passes.sky import azimuth_of
from offline_render.passes.terrain.ground import Ground
from offline_render.passes.view import PLANET_RADIUS_M
from offline_render.scene import Output, Quality

# Of the march toward the sun, as a share of its length so far.
_STEP: dict[Quality, float] = {"draft": 0.12, "standard": 0.06, "high": 0.04, "ultra": 0.03}
_MAPS = 4  # see shaders/terrain/shadow.glsl
_STEPS_PER_SIDE = 8
_WIDEST_M = 128_000.0
_NARROWEST_SAMPLES = 256  # of the heightmap
_TEXELS = (32, 1024)
_STEEPEST_SUN = 1e3


class LandShadow:
    """A map is marched again only when the sun moves or the camera leaves its middle."""

    def __init__(self, gpu: Gpu, ground: Ground, output: Output) -> None:
        self._gpu, self._ground, self._step = gpu, ground, _STEP[output.quality]
        fewest, most = _TEXELS
        texels = fewest if ground.lowest == ground.highest else max(output.size) // 2
        self._texels = min(max(texels - texels % _STEPS_PER_SIDE, fewest), most)
        self._maps = gpu.image((self._texels, _MAPS * self._texels), "rgba32f")
        narrowest = min(_NARROWEST_SAMPLES * ground.map.spacing_m.max(), _WIDEST_M / 27)
        self._sides_m = np.geomspace(narrowest, _WIDEST_M, _MAPS)
        self._inputs: list[tuple[float, ...] | None] = [None] * _MAPS

    def cast(self, moment: Moment) -> Block:
        """The `land_shadow` block."""
        sun, here = moment.sun, moment.eye.position[:2]
        sun_slope = sun[2] / max(math.hypot(sun[0], sun[1]), 1 / _STEEPEST_SUN)
        sides = self._sides_m[:, None]
        corners = (np.round(here / sides * _STEPS_PER_SIDE) / _STEPS_PER_SIDE - 0.5) * sides
        for index, corner in enumerate(corners):
            if (inputs := (*corner, *sun)) != self._inputs[index]:
                self._gpu.run(
                    "terrain/shadow",
                    (self._texels, self._texels),
                    ground=self._ground.seen_from(corner),
                    maps=self._maps,
                    map=index,
                    texel_m=self._sides_m[index] / self._texels,
                    toward_sun=azimuth_of(sun),
                    sun_slope=sun_slope,
                    planet_radius=PLANET_RADIUS_M,
                    step_growth=self._step,
                )
                self._inputs[index] = inputs
        return {
            "maps": self._maps,
            "corners": corners - here,
            "sides_m": self._sides_m,
            "sun_slope": sun_slope,
        }
