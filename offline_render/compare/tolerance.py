"""How far two renders may be apart and still count as the same picture."""

from dataclasses import dataclass, fields

from offline_render.errors import InputError

CLUSTER_SIDE = 8
BLOCK_SIDE = 16


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """Limits on a difference, in 8-bit levels. The defaults absorb a processor's rounding.

    Rounding moves many pixels a little in either direction, and now and then flips a coverage
    sample, which moves one pixel a lot. A fault moves neighbours together, or all of them one way.
    """

    pixel_threshold: int = 4
    """A pixel with a channel further off than this is an outlier."""

    outlier_share: float = 0.01
    """The share of all pixels that may be outliers."""

    cluster_outliers: int = CLUSTER_SIDE - 1
    """The outliers allowed in any square of CLUSTER_SIDE pixels: a line across it is too many."""

    block_bias: float = 1.0
    """The signed mean error allowed in any channel of a block of about BLOCK_SIDE pixels a side."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not value >= 0:  # also refuses NaN, which would let everything pass
                raise InputError(f"The tolerance {field.name} must be 0 or more, not {value}.")


DEFAULT = Tolerance()
EXACT = Tolerance(pixel_threshold=0, outlier_share=0, cluster_outliers=0, block_bias=0)
