"""`[grass]`."""

from typing import Annotated

from offline_render.scene.curves import ScalarCurve
from offline_render.scene.values import (
    Animated,
    AnimatedColor,
    AnimatedPoint,
    Number,
    Section,
    key,
    number,
)

MAX_GRASS_LAYERS = 4
MAX_COLLIDERS = 16


class Grass(Section):
    """A meadow over the terrain. Without this table there is no grass."""

    density: Number = key(400, "Blades on a square metre.", "1/m²", ge=0, le=10_000)
    height: Number = key(0.45, "Mean length of a blade.", "m", ge=0.01, le=5)
    width: Number = key(0.006, "Mean width of a blade.", "m", ge=0.0005, le=0.2)
    color: AnimatedColor = key([0.075, 0.125, 0.03], "Albedo of a green blade.")
    dryness: Number = key(0.2, "Share of dry, straw-coloured blades.", ge=0, le=1)


class Collider(Section):
    """A sphere that parts the grass and leaves a trail. It is not drawn."""

    position: AnimatedPoint = key([0, 0, 0.3], "Its centre; z counts from the ground.", "m")
    radius: Annotated[ScalarCurve, Animated(number(ge=0, le=100))] = key(0.4, "Its size.", "m")
    recovery: Number = key(3, "How long its trail takes to stand up again.", "s", ge=0, le=600)
