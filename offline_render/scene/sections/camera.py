"""`[camera]`."""

import math
from functools import cached_property
from itertools import chain
from typing import Annotated, Self

import numpy as np
from pydantic import model_validator

from offline_render.scene.curves import ScalarCurve, Time
from offline_render.scene.pose import Ground, Pose, orient, times_near
from offline_render.scene.values import (
    Animated,
    AnimatedPoint,
    Flag,
    Section,
    key,
    number,
)

LEAST_CLEARANCE_M = 0.05  # keeps the near plane out of the ground


class Camera(Section):
    """A pinhole camera that keeps the horizon level."""

    position: AnimatedPoint = key([0, 0, 1.6], "Where the camera stands.", "m")
    look_at: AnimatedPoint = key([0, 100, 6], "The point in the middle of the picture.", "m")
    above_ground: Flag = key(
        True, "Whether the z of `position` and of `look_at` counts from the ground below each."
    )
    fov: Annotated[ScalarCurve, Animated(number(ge=0.1, le=170))] = key(
        50, "Vertical field of view.", "degrees"
    )

    @model_validator(mode="after")
    def _check_view(self) -> Self:
        if self.position == self.look_at:
            raise ValueError("look_at equals position, which gives no direction. Move one of them")
        if self.above_ground and any(k.value[2] < 0 for k in self.position.keys):
            raise ValueError(
                "position has a negative z, which is under the ground. "
                "Raise it, or set above_ground = false for absolute heights"
            )
        return self

    @cached_property
    def cuts(self) -> tuple[float, ...]:
        """The times, in order, at which the camera jumps. Each is the start of a new shot."""
        return tuple(sorted({*self.position.jumps, *self.look_at.jumps, *self.fov.jumps}))

    def pose(self, t: Time, ground: Ground) -> Pose:
        """The camera at `t`, over terrain whose height at (x, y) is `ground(x, y, clearance)`."""

        def place(curve: AnimatedPoint, time: float) -> tuple[float, float, float]:
            x, y, z = curve.components(time)
            if not self.above_ground:
                return x, y, z
            z = max(z, LEAST_CLEARANCE_M) if curve is self.position else z
            return x, y, z + float(ground(x, y, abs(z)))

        def sight(time: float) -> list[float]:
            eye = position if time == now else place(self.position, time)
            return [b - a for a, b in zip(eye, place(self.look_at, time), strict=True)]

        now = float(t)
        position = place(self.position, now)
        times = times_near(now, chain(self.position.times, self.look_at.times), self.cuts)
        return Pose(np.array(position), orient(map(sight, times)), math.radians(self.fov.at(now)))
