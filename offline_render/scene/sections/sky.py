"""`[sun]` and `[sky]`."""

import math
from typing import Annotated

import numpy as np

from offline_render.scene.curves import ScalarCurve, Time, Vector
from offline_render.scene.values import (
    Animated,
    AnimatedAzimuth,
    Section,
    key,
    number,
)


class Sun(Section):
    """The sun's place in the sky. Its colour and strength follow from the atmosphere."""

    elevation: Annotated[ScalarCurve, Animated(number(ge=-90, le=90))] = key(
        25, "Angle above the horizon.", "degrees"
    )
    azimuth: AnimatedAzimuth = key(135, "Bearing, clockwise from north.", "degrees")

    def direction(self, t: Time) -> Vector:
        """The unit vector towards the sun."""
        elevation, azimuth = (math.radians(self.elevation.at(t)), math.radians(self.azimuth.at(t)))
        level = math.cos(elevation)
        return np.array([level * math.sin(azimuth), level * math.cos(azimuth), math.sin(elevation)])


class Sky(Section):
    """The atmosphere."""

    haze: Annotated[ScalarCurve, Animated(number(ge=0, le=100))] = key(
        1, "Multiplies the amount of aerosol in the air."
    )
