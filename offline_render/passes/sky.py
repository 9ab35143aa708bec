"""The atmosphere: sky, sunlight, aerial perspective and the exposure that follows from them."""

import math

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block, Vector
from offline_render.passes.moment import Moment
from offline_render.passes.view import PLANET_RADIUS_M
from offline_render.scene import Scene

_ALTITUDE_STEP_M = 2.0  # too small a change to see, so the volume outlasts a walking camera
_ALTITUDE_RANGE_M = (0.0, 99_000.0)


def azimuth_of(sun: Vector) -> tuple[float, float]:
    """The level unit vector toward the sun."""
    angle = math.atan2(sun[1], sun[0])
    return math.cos(angle), math.sin(angle)


class Sky:
    """The atmosphere's tables, each recomputed only when what it depends on has changed."""

    def __init__(self, gpu: Gpu, scene: Scene) -> None:
        self._gpu, self._scene = gpu, scene
        self._transmittance = gpu.image((128, 64), "rgba32f")
        self._multiple_scattering = gpu.image((48, 24), "rgba32f")
        self._volume = {
            name: gpu.image((64, 128, 32), "rgba32f") for name in ("scattering", "transmittance")
        }
        self._daylight = gpu.buffer(gpu.stride("sky/meter", "sky.daylight"))
        self._haze: float | None = None
        self._volume_inputs: tuple[float, ...] | None = None

    def light(self, moment: Moment, overcast: Block, lamps: list[Block]) -> Block:
        """The `atmosphere` and `sky` blocks, under the clouds that `overcast` describes."""
        gpu, haze = self._gpu, self._scene.sky.haze.at(moment.time)
        atmosphere = {
            "transmittance": self._transmittance,
            "planet_radius": PLANET_RADIUS_M,
            "haze": haze,
        }
        if haze != self._haze:
            for kernel, table in (
                ("sky/transmittance", self._transmittance),
                ("sky/multiple_scattering", self._multiple_scattering),
            ):
                gpu.run(kernel, table.size, atmosphere=atmosphere, result=table)
            self._haze = haze

        lowest, highest = _ALTITUDE_RANGE_M
        altitude = min(max(moment.eye.altitude, lowest), highest)
        altitude = round(altitude / _ALTITUDE_STEP_M) * _ALTITUDE_STEP_M
        if (inputs := (haze, altitude, moment.sun[2])) != self._volume_inputs:
            gpu.run(
                "sky/volume",
                self._volume["scattering"].size[:2],
                atmosphere=atmosphere,
                multiple_scattering=self._multiple_scattering,
                altitude=altitude,
                sun_cosine=moment.sun[2],
                **self._volume,
            )
            self._volume_inputs = inputs

        sky = {
            **self._volume,
            "daylight": self._daylight,
            "sun": moment.sun,
            "sun_azimuth": azimuth_of(moment.sun),
            "altitude": altitude,
            "lamp_count": len(lamps),
            "lamps": lamps,
        }
        stops = self._scene.film.exposure.at(moment.time)
        gpu.run("sky/meter", 1, atmosphere=atmosphere, sky=sky, stops=stops, **overcast)
        return {"atmosphere": atmosphere, "sky": sky}
