"""The shadows of the land, as nested maps around the camera."""

import math

import numpy as np

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block
from offline_render.passes.moment import Moment
from offline_render.passes.sky import azimuth_of
from offline_render.passes.terrain.ground import FURTHEST_SAMPLE, Ground
from offline_render.passes.view import PLANET_RADIUS_M
from offline_render.scene import Output, Quality

# Of the march toward the sun, as a share of its length so far.
_STEP: dict[Quality, float] = {"draft": 0.1, "standard": 0.05, "high": 0.03, "ultra": 0.02}
_MAPS = 6  # see shaders/terrain/shadow.glsl
_STEPS_PER_SIDE = 8
_WIDEST_M = 800_000.0
_NARROWEST_SAMPLES = 400  # of the heightmap
_NARROWEST_M = (300.0, 12_000.0)
_TEXELS = (32, 1024)
_TEXELS_PER_PIXEL = 0.4
_FIRST_RUN_TEXELS = 2.5
_STEEPEST_SUN = 1e3


class LandShadow:
    """A map is marched again only when the sun moves or the camera leaves its middle."""

    def __init__(self, gpu: Gpu, ground: Ground, output: Output) -> None:
        self._gpu, self._ground, self._step = gpu, ground, _STEP[output.quality]
        fewest, most = _TEXELS
        texels = (
            fewest if ground.lowest == ground.highest else int(_TEXELS_PER_PIXEL * max(output.size))
        )
        self._texels = min(max(texels - texels % _STEPS_PER_SIDE, fewest), most)
        self._maps = gpu.image((self._texels, _MAPS * self._texels), "rgba32f")
        spacing_m = float(ground.map.spacing_m.max())
        narrowest = np.clip(_NARROWEST_SAMPLES * spacing_m, *_NARROWEST_M)
        widest = min(_WIDEST_M, FURTHEST_SAMPLE * float(ground.map.spacing_m.min()))
        self._sides_m = np.geomspace(narrowest, widest, _MAPS)
        self._first_run = _FIRST_RUN_TEXELS / self._texels, 1.5 * spacing_m
        self._inputs: list[tuple[float, ...] | None] = [None] * _MAPS

    def cast(self, moment: Moment) -> Block:
        """The `land_shadow` block."""
        sun, here = moment.sun, moment.eye.position[:2]
        sun_slope = sun[2] / max(math.hypot(sun[0], sun[1]), 1 / _STEEPEST_SUN)
        share, least_m = self._first_run
        sides = self._sides_m[:, None]
        corners = (np.rint(here / sides * _STEPS_PER_SIDE) / _STEPS_PER_SIDE - 0.5) * sides
        direction = sun.tolist()
        for index, corner in enumerate(corners.tolist()):
            if (inputs := (*corner, *direction)) != self._inputs[index]:
                self._gpu.run(
                    "terrain/shadow",
                    (self._texels, self._texels),
                    ground=self._ground.seen_from(corner),
                    maps=self._maps,
                    map=index,
                    texel_m=self._sides_m[index] / self._texels,
                    first_run_m=max(share * self._sides_m[index], least_m),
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
            "toward_sun": azimuth_of(sun),
            "first_run": self._first_run,
            "solids": None,
        }
