"""How far two renders may be apart and still count as the same picture."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from offline_render.scene.validation import validate
from offline_render.scene.values import Integer, Number, Section, key

CLUSTER_SIDE = 8
BLOCK_SIDE = 16
FULL_SCALE = 255
"""Errors are counted in levels of an 8-bit picture, whatever the depth of the files."""

ProfileName: TypeAlias = Literal["exact", "default", "perceptual"]


class Tolerance(Section):
    """Limits on a difference. The defaults absorb one driver's rounding between processors.

    Rounding moves many pixels a little in either direction, and now and then flips a coverage
    sample, which moves one pixel a lot. A fault moves neighbours together, or all of them one way.
    """

    threshold: Number = key(4, "A pixel further off than this many levels differs.", ge=0)
    max_share: Number = key(0.01, "The share of pixels that may differ, from 0 to 1.", ge=0, le=1)
    max_error: Number = key(96, "The levels that no pixel's colour may be off by more than.", ge=0)
    max_cluster: Integer = key(
        CLUSTER_SIDE - 1,  # a line across the square is too many
        f"The pixels that may differ in any {CLUSTER_SIDE}x{CLUSTER_SIDE} square.",
        ge=0,
    )
    max_block_bias: Number = key(
        1, f"The signed mean error, in levels, of any {BLOCK_SIDE}x{BLOCK_SIDE} block.", ge=0
    )
    max_flip: Number = key(1, "The mean FLIP error, from 0 to 1. 1 is no limit.", ge=0, le=1)

    def changed(self, profile: ProfileName | None = None, **limits: float | None) -> "Tolerance":
        """These limits, or a profile's in their place, and then those of `limits` that are set."""
        base = self if profile is None else PROFILES[profile]
        given = {name: value for name, value in limits.items() if value is not None}
        return validate(Tolerance, base.model_dump() | given, "tolerance")


EXACT = Tolerance(threshold=0, max_share=0, max_error=0, max_cluster=0, max_block_bias=0)
DEFAULT = Tolerance()
# For a GPU against the CPU driver, between which blades move by a fraction of a pixel.
PERCEPTUAL = Tolerance(
    threshold=16, max_share=0.02, max_error=160, max_cluster=35, max_block_bias=2.5, max_flip=0.05
)
PROFILES: Mapping[ProfileName, Tolerance] = {
    "exact": EXACT,
    "default": DEFAULT,
    "perceptual": PERCEPTUAL,
}
