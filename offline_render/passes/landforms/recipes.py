"""The settings that make each eroded landform. The kernels that read them give their units."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Stage:
    """What happens to the land after its resolution has doubled."""

    warp: float = 0.0
    bumps: float = 0.0
    sharpening: float = 0.0
    breach: bool = False
    floor_width: float = 0.0
    wall: float = 0.0
    steps: int = 0
    incision: float = 0.0
    trenching: float = 0.0
    channel_head: float = 1.3
    creep: float = 0.0
    silting: float = 0.0


@dataclass(frozen=True)
class Recipe:
    """An outline, in which rivers balance uplift, and the stages that refine it."""

    outline_side: int
    relief: float
    """The height of the outline over the width of the tile."""
    lowland: float
    foot: float
    hillslope_area: float
    river_slope: float
    stages: tuple[Stage, ...]
    """One for each doubling from `outline_side` on; the last repeats."""


_SMOOTH = Stage(steps=2, creep=1, silting=1)

_HILLS = Recipe(
    outline_side=32,
    relief=0.045,
    lowland=0.5,
    foot=-0.8,
    hillslope_area=0.02,
    river_slope=0.1,
    stages=(
        Stage(warp=0.8, bumps=0.6, breach=True, steps=3, creep=1, silting=1),
        Stage(
            warp=0.8,
            bumps=0.4,
            breach=True,
            steps=16,
            incision=0.01,
            trenching=0.06,
            channel_head=3,
            creep=0.7,
        ),
        Stage(
            warp=0.3,
            bumps=0.1,
            breach=True,
            floor_width=0.02,
            wall=0.03,
            steps=30,
            incision=0.01,
            trenching=0.03,
            channel_head=3,
            creep=1,
            silting=0.1,
        ),
        Stage(breach=True, steps=12, creep=1, silting=1),
        _SMOOTH,
    ),
)

_MOUNTAINS = Recipe(
    outline_side=64,
    relief=0.15,
    lowland=0.5,
    foot=-0.8,
    hillslope_area=0.007,
    river_slope=0.015,
    stages=(
        Stage(
            warp=0.8,
            bumps=0.2,
            sharpening=0.6,
            breach=True,
            floor_width=0.05,
            wall=0.2,
            steps=12,
            incision=0.02,
            silting=0.1,
        ),
        Stage(
            warp=0.5,
            bumps=0.25,
            sharpening=0.6,
            breach=True,
            steps=12,
            incision=0.025,
            silting=0.25,
        ),
        Stage(
            warp=0.3, bumps=0.4, sharpening=0.6, breach=True, steps=10, incision=0.035, silting=0.7
        ),
        Stage(warp=0.3, bumps=0.5, sharpening=0.6, steps=6, incision=0.04, silting=0.7),
        Stage(warp=0.3, bumps=0.5, sharpening=0.6, steps=3, incision=0.05, silting=0.7),
    ),
)

RECIPES = {
    "plains": replace(_HILLS, relief=0.02),
    "hills": _HILLS,
    "mountains": _MOUNTAINS,
    "islands": replace(_MOUNTAINS, relief=0.08, lowland=0.01, foot=-0.1, river_slope=0.004),
}
