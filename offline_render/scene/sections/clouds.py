"""`[clouds]`."""

from typing import Annotated

from offline_render.scene.curves import ScalarCurve
from offline_render.scene.values import (
    Animated,
    AnimatedShare,
    Section,
    key,
    number,
)

MAX_CLOUD_LAYERS = 4


class Clouds(Section):
    """A layer of volumetric cloud. Without this table the sky is clear."""

    coverage: AnimatedShare = key(0.4, "Share of the sky that is cloud.")
    base: Annotated[ScalarCurve, Animated(number(ge=0, le=20_000))] = key(
        1400, "Height of the underside.", "m"
    )
    thickness: Annotated[ScalarCurve, Animated(number(ge=10, le=15_000))] = key(
        1200, "Distance from the underside to the highest tops.", "m"
    )
    density: AnimatedShare = key(0.04, "Extinction inside a cloud.", "1/m")
