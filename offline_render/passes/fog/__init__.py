"""Fog in froxels, lit by the sky, by lamps, and by the sun where land and cloud let it through."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from offline_render.gpu import Gpu, Image
from offline_render.passes.blocks import Block, Vector
from offline_render.passes.fog.sampling import SAMPLING, window_times
from offline_render.passes.fog.shape import FogShape
from offline_render.passes.moment import Moment
from offline_render.passes.queues import Queues
from offline_render.passes.terrain import Ground
from offline_render.scene import Fog, Scene

_FARTHEST_M = 300_000.0


@dataclass(frozen=True)
class _Sampled:
    """One frame's samples, and the camera that they belong to."""

    samples: Image
    position: Vector
    pixel_from_ray: Vector
    queues: Queues | None  # that its shadows went through


@dataclass(frozen=True)
class FogPlan:
    """The frames that one blends, the latest first, and those to sample, the earliest first."""

    times: list[Fraction]
    to_sample: list[tuple[Moment, Block]]


class Froxels:
    """A scene's fog. Its samples stay in a ring, which saves work and never changes a frame."""

    def __init__(self, gpu: Gpu, scene: Scene, fog: Fog, ground: Ground) -> None:
        self._gpu, self._scene, self._fog, self._ground = gpu, scene, fog, ground
        self._shape = FogShape(fog, scene.camera, ground)
        self._sampling = SAMPLING[scene.output.quality]
        self._grid = self._sampling.grid(scene.output.size, lamplit=bool(scene.lights))
        columns, rows, slices = self._grid
        self._images = [gpu.image(self._grid, "rgba16f") for _ in range(self._sampling.window)]
        self._ring: dict[Fraction, _Sampled] = {}
        self._lit = {name: gpu.image(self._grid, "rgba16f") for name in ("froxels", "air_losses")}
        self._sums = {
            name: gpu.image((columns, rows, slices + 1), "rgba16f")
            for name in ("integrated", "air_shade")
        }

    def plan(self, moment: Moment) -> FogPlan:
        """What the frame needs. This may wait for the device, so ask before recording."""
        times = window_times(self._scene, moment.time, self._sampling.window)
        self._ring = {
            time: sampled
            for time, sampled in self._ring.items()
            if time in times[1:] and (sampled.queues is None or sampled.queues.may_be_whole)
        }
        missing = [time for time in reversed(times[1:]) if time not in self._ring]
        moments = [Moment.of(self._scene, time, self._ground.height_at) for time in missing]
        return FogPlan(times, [(each, self._shape.blocks(each)) for each in (*moments, moment)])

    def sample(
        self, plan: FogPlan, cast_shadows: Callable[[Moment], Block], queues: Queues | None
    ) -> Block:
        """Sample the planned frames, each under its own shadows, and return the present ones.

        `queues` are the frame's, if its shadows need any: a full one would spoil later frames too.
        """
        gpu = self._gpu
        for kept in self._ring.values():
            if queues and kept.queues:
                queues.lean_on(kept.queues)
        for moment, shape in plan.to_sample:
            shadows = cast_shadows(moment)
            taken = [id(sampled.samples) for sampled in self._ring.values()]
            image = next(image for image in self._images if id(image) not in taken)
            with gpu.timed("fog"):
                gpu.run(
                    "fog/inject",
                    self._grid,
                    fog=self._block(moment),
                    jitter=self._sampling.jitter(math.floor(moment.time * self._scene.output.fps)),
                    sun=moment.sun,
                    result=image,
                    **shadows,
                    **shape,
                )
            eye = moment.eye
            self._ring[moment.time] = _Sampled(image, eye.position, eye.pixel_from_ray, queues)
        return shadows

    def light(self, plan: FogPlan, moment: Moment, daylight: Block, land_shadow: Block) -> Block:
        """The `fog` block, with the volume that it names filled in."""
        gpu, fog, block = self._gpu, self._fog, self._block(moment)
        now, *earlier = (self._ring[time] for time in plan.times)
        history = {
            "samples": now.samples,
            "earlier_count": len(earlier),
            "earlier": [{**vars(each), "camera": each.position - now.position} for each in earlier],
        }
        shared = {"eye": moment.eye.block, "fog": block, **daylight, **self._lit}
        with gpu.timed("fog"):
            gpu.run(
                "fog/light",
                self._grid,
                fog_history=history,
                land_shadow=land_shadow,
                albedo=fog.color.at(moment.time),
                ambient=fog.ambient,
                multiple_scattering=fog.multiple_scattering,
                **shared,
            )
            gpu.run("fog/integrate", self._grid[:2], **shared, **self._sums)
        return block

    def _block(self, moment: Moment) -> Block:
        return {
            "present": True,
            **self._sums,
            "grid": self._grid,
            "near_m": self._fog.near,
            "warp": 1 - 1 / math.sqrt(1 + _FARTHEST_M / self._fog.near),
            **self._shape.members(moment),
        }
