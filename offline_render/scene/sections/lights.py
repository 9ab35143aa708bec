"""`[[lights]]`."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from offline_render.scene.curves import ScalarCurve
from offline_render.scene.values import (
    Animated,
    AnimatedColor,
    AnimatedPoint,
    Flag,
    Number,
    Section,
    key,
    number,
)

MAX_LIGHTS = 16
_SPOT_KEYS = ("direction", "cone", "softness")


class Light(Section):
    """A lamp that lights the fog, the land and the grass. It casts no shadows."""

    type: Literal["point", "spot"] = key("point", "A point shines every way, a spot in a cone.")
    position: AnimatedPoint = key([0, 0, 3], "Where it hangs.", "m")
    above_ground: Flag = key(True, "Whether the z of `position` counts from the ground below.")
    intensity: Annotated[ScalarCurve, Animated(number(ge=0, le=1e10))] = key(
        100, "Of a white lamp: 1 is a candle, 100 a bulb, 30,000 a headlamp.", "cd"
    )
    color: AnimatedColor = key("#ffd6aa", "Multiplies the intensity.")
    radius: Number = key(0.15, "Within it, the light grows no stronger.", "m", ge=0.01, le=100)
    direction: AnimatedPoint = key([0, 0, -1], "The way a spot points.")
    cone: Annotated[ScalarCurve, Animated(number(ge=1, le=180))] = key(
        50, "Full width of a spot's beam.", "degrees"
    )
    softness: Number = key(0.5, "Share of the beam over which a spot fades out.", ge=0.01, le=1)

    @model_validator(mode="after")
    def _check_beam(self) -> Self:
        if self.type == "point":
            self.refuse_changes(_SPOT_KEYS, 'needs type = "spot"')
        if not all(any(keyframe.value) for keyframe in self.direction.keys):
            raise ValueError("direction is [0, 0, 0], which points nowhere. Try [0, 0, -1]")
        return self
