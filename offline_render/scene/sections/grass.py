"""`[grass]` and `[[colliders]]`."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, model_validator

from offline_render.scene.curves import ScalarCurve
from offline_render.scene.values import (
    WORLD_LIMIT_M,
    Animated,
    AnimatedColor,
    AnimatedPoint,
    HeightRange,
    InputFile,
    Number,
    Section,
    key,
    listing,
    number,
)

MAX_GRASS_LAYERS = 4
MAX_COLLIDERS = 16
MAX_LEAF_AREA = 40

# In the order of shaders/grass/stand.glsl.
Shape: TypeAlias = Literal["lance", "quad", "triangle", "quadratic", "triangle-tip"]
Head: TypeAlias = Literal["none", "grass", "wheat", "reed", "flower"]


def _rising_slopes(degrees: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= degrees[0] < degrees[1] <= 90:
        raise ValueError("must be [least, greatest], from 0 to 90 degrees")
    return degrees


def _rectangle(sides: tuple[float, ...]) -> tuple[float, ...]:
    west, south, east, north = sides
    if west >= east or south >= north or max(map(abs, sides)) > WORLD_LIMIT_M:
        raise ValueError("must be [west, south, east, north], with west < east and south < north")
    return sides


_Slopes: TypeAlias = Annotated[
    tuple[Number, Number], listing("least", "greatest"), AfterValidator(_rising_slopes)
]
_Region: TypeAlias = Annotated[
    tuple[Number, Number, Number, Number],
    listing("west", "south", "east", "north"),
    AfterValidator(_rectangle),
]


class Grass(Section):
    """A layer of [grass](grass.md). Write `[[grass]]` for several. Without one there is none."""

    density: Number = key(1200, "Blades on a square metre.", "1/m²", ge=0, le=10_000)
    height: Number = key(0.45, "Typical length of a leaf.", "m", ge=0.01, le=5)
    width: Number = key(0.005, "Mean width of a leaf.", "m", ge=0.0005, le=0.2)
    shape: Shape = key("lance", "Outline of a leaf.")
    color: AnimatedColor = key([0.075, 0.118, 0.032], "Albedo of a green blade.")
    dry_color: AnimatedColor = key([0.3, 0.24, 0.125], "Albedo of a dry one.")
    dryness: Number = key(0.17, "Share of dry blades.", ge=0, le=1)
    variation: Number = key(0.5, "How much height and colour differ between patches.", ge=0, le=1)
    clumping: Number = key(0.5, "How much blades gather into tussocks.", ge=0, le=1)
    stiffness: Number = key(1, "Resistance to wind and gravity.", ge=0.1, le=100)
    head: Head = key("grass", "What stems carry: seed heads or flowers.")
    head_share: Number | None = key(
        None,
        "Share of blades that are stems, where they are thickest. Unset: by `head`.",
        ge=0,
        le=1,
    )
    head_color: AnimatedColor | None = key(None, "Albedo of a head. Unset: by `head`.")
    region: _Region | None = key(None, "Where it grows: west, south, east, north.", "m")
    mask: InputFile | None = key(
        None, "An image of density, from black to white, over `region` or else the terrain."
    )
    slope: _Slopes = key([0, 40], "The slopes on which it grows.", "degrees")
    altitude: HeightRange | None = key(None, "The heights at which it grows.", "m")

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if (area := self.density * self.width * self.height) > MAX_LEAF_AREA:
            raise ValueError(
                f"density x width x height is {area:.3g} m² of leaf on each m² of ground, and the "
                f"limit is {MAX_LEAF_AREA}; a lush meadow has 5. Lower one of them"
            )
        if self.head == "none" and (self.head_share, self.head_color) != (None, None):
            raise ValueError('with head = "none" there is no use for head_share or head_color')
        return self


class Collider(Section):
    """A sphere that parts the grass and leaves a trail. It is not drawn."""

    position: AnimatedPoint = key([0, 0, 0.3], "Its centre; z counts from the ground.", "m")
    radius: Annotated[ScalarCurve, Animated(number(ge=0, le=100))] = key(0.4, "Its size.", "m")
    recovery: Number = key(3, "How long its trail takes to stand up again.", "s", ge=0, le=600)
