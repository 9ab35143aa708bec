"""A layer of volumetric cloud: its noise, its shadow on the land, and its image in a view."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from offline_render.gpu import Gpu
from offline_render.passes.bakes import cached
from offline_render.passes.blocks import Block, anchor
from offline_render.passes.moment import Moment
from offline_render.passes.raster import Canvas
from offline_render.passes.textures import spectral_noise
from offline_render.scene import Quality, Scene

# A ray's step as a share of its distance, and the side of the shadow map.
_SAMPLING: dict[Quality, tuple[float, int]] = {
    "draft": (0.012, 192),
    "standard": (0.004, 512),
    "high": (0.003, 768),
    "ultra": (0.002, 1024),
}

_BILLOW_TEXELS = 128
_WEATHER_TEXELS = 512
_WIND_ALOFT = 2.5  # times the wind at the ground
_UPDRAUGHT_M_PER_S = 1.5
_SHADOW_SIDE_M = 36_000.0
_LOWEST_SHADOW_SUN = 0.05  # see sunward_per_height() in shaders/clouds/shadow.glsl
_FILLED_SHARE = 0.3  # of the layer's thickness, in a mean cloud
_DIFFUSION = 0.75 * (1 - 0.85)  # of two-stream theory, for droplets with a mean cosine of 0.85


def bake_billows(gpu: Gpu) -> NDArray[np.uint8]:
    """The cube of cloud noise, as [z, y, x, channel]."""
    grid = (_BILLOW_TEXELS,) * 3

    def bake() -> NDArray[np.uint8]:
        texels = gpu.buffer(4 * _BILLOW_TEXELS**3)
        gpu.run("clouds/noise", grid, side=_BILLOW_TEXELS, texels=texels)
        cube = gpu.read(texels, np.uint8, (*grid, 4))
        gpu.free(texels)
        return cube

    return cached("billows", ["clouds/noise"], grid, bake)


class Clouds:
    """The clouds of a scene."""

    def __init__(self, gpu: Gpu, scene: Scene) -> None:
        self._gpu, self._layer = gpu, next(iter(scene.clouds), None)
        if self._layer is None:
            return
        self._step, shadow_texels = _SAMPLING[scene.output.quality]
        self._billows = gpu.image((_BILLOW_TEXELS,) * 3, "rgba8")
        gpu.upload(self._billows, bake_billows(gpu))
        weather = spectral_noise((scene.seed, 100), _WEATHER_TEXELS, (7, 70), 0.95)
        self._weather = gpu.image(weather.shape, "r16f")
        gpu.upload(self._weather, weather.astype(np.float16))
        self._shadow = gpu.image((shadow_texels,) * 2, "r16f")

    def overcast(self, moment: Moment) -> Block:
        """How the layer changes the light that reaches the camera."""
        layer, time = self._layer, moment.time
        if layer is None:
            return {"cloud_cover": 0.0, "cloud_transmittance": 1.0}
        thickness = layer.thickness.at(time)
        above = min(max(1 + (layer.base.at(time) - moment.eye.altitude) / thickness, 0), 1)
        depth = layer.density.at(time) * thickness * _FILLED_SHARE
        return {
            "cloud_cover": layer.coverage.at(time) * above * min(depth, 1),
            "cloud_transmittance": 1 / (1 + _DIFFUSION * depth),
        }

    def cast_shadow(self, moment: Moment) -> Block | None:
        """The `clouds` block, with the shadow map that it names filled in."""
        layer, time, eye = self._layer, moment.time, moment.eye
        if layer is None:
            return None
        coverage, base = layer.coverage.at(time), layer.base.at(time)
        place = eye.position[:2] - _WIND_ALOFT * moment.drift

        # The map's texels drift with the clouds, so shadows glide and do not shimmer.
        overhead = moment.sun[:2] / max(moment.sun[2], _LOWEST_SHADOW_SUN) * (base - eye.altitude)
        texel_m = _SHADOW_SIDE_M / self._shadow.size[0]
        corner = np.round((place + overhead - _SHADOW_SIDE_M / 2) / texel_m) * texel_m - place
        clouds = {
            "present": True,
            "weather": self._weather,
            "billows": self._billows,
            "anchor": anchor(place),
            "risen_m": _UPDRAUGHT_M_PER_S * float(time),
            "threshold": NormalDist().inv_cdf(min(max(1 - coverage, 1e-9), 1 - 1e-5)),
            "base": base,
            "thickness": layer.thickness.at(time),
            "extinction_per_m": layer.density.at(time),
            "shadow": self._shadow,
            "shadow_corner": corner,
            "shadow_side_m": _SHADOW_SIDE_M,
            "mean_sunlight": 1 - coverage,
        }
        self._gpu.run(
            "clouds/shadow",
            self._shadow.size,
            eye=eye.block,
            clouds=clouds,
            sun=moment.sun,
            result=self._shadow,
        )
        return clouds

    def march(self, canvas: Canvas, media: Block) -> Block | None:
        """The images of the clouds in front of what the canvas holds."""
        if self._layer is None:
            return None
        gpu, view = self._gpu, canvas.view
        light = gpu.scratch_image("cloud light", view.tile_size, "rgba32f")
        distance = gpu.scratch_image("cloud distance", view.tile_size, "r32f")
        gpu.run(
            "clouds/march",
            view.tile_size,
            step_per_distance=self._step,
            result=light,
            result_distance=distance,
            **canvas.arguments,
            **media,
        )
        return {"light": light, "distance": distance}
