"""`[fog]`."""

from typing import Annotated

from offline_render.scene.curves import ScalarCurve
from offline_render.scene.values import (
    HEIGHT_LIMIT_M,
    Animated,
    AnimatedColor,
    AnimatedShare,
    Section,
    key,
    number,
)


class Fog(Section):
    """Fog that thins with height. Without this table there is none."""

    density: AnimatedShare = key(0.002, "Extinction at the height `base`.", "1/m")
    base: Annotated[ScalarCurve, Animated(number(ge=-HEIGHT_LIMIT_M, le=HEIGHT_LIMIT_M))] = key(
        0, "Height from which the fog thins.", "m"
    )
    falloff: Annotated[ScalarCurve, Animated(number(ge=0.1, le=1e9))] = key(
        60, "Rise over which the density falls to 1/e.", "m"
    )
    anisotropy: Annotated[ScalarCurve, Animated(number(ge=-0.95, le=0.95))] = key(
        0.6, "Mean cosine of scattering; above 0 the fog glows towards the sun."
    )
    color: AnimatedColor = key([1, 1, 1], "Scattering albedo.")
