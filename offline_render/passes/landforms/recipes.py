"""The settings that make each eroded landform."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Stage:
    """What happens to the land after its resolution has doubled, in order.

    The kernel named above each group gives the units. Most count in cells of the stage.
    """

    # enlarge
    warp: float = 0.0
    # roughen
    bumps: float = 0.0
    sharpening: float = 0.0
    # breach
    breach: bool = False
    # widen
    floor_width: float = 0.0
    wall: float = 0.0
    # incise and weather take turns for so many steps
    steps: int = 0
    incision: float = 0.0
    trenching: float = 0.0
    channel_head: float = 1.3
    fan_slope: float = 0.0
    retreat: float = 0.0
    creep: float = 0.0
    silting: float = 0.0
    # bury
    alluvium: float = 0.0


@dataclass(frozen=True)
class Recipe:
    """An outline, in which rivers balance uplift, and the stages that refine it."""

    outline_side: int
    relief: float
    """The height of the outline over the width of the tile."""
    stages: tuple[Stage, ...]
    """One for each doubling from `outline_side` on; the last repeats."""
    # grade
    hillslope_area: float
    river_slope: float
    # uplift
    lowland: float
    foot: float = -0.8
    summit: float = 1.6


# fmt: off
_KNOLLS = Stage(warp=1.3, bumps=1.0, breach=True, steps=2, creep=1, silting=1)
_VALLEYS = Stage(warp=1.0, bumps=0.4, breach=True,
                 steps=16, incision=0.012, trenching=0.05, channel_head=2, creep=0.3)
_COMBES = Stage(warp=0.6, bumps=0.1, breach=True, floor_width=0.04, wall=0.03,
                steps=50, incision=0.012, trenching=0.033, channel_head=2.3,
                retreat=0.02, creep=0.75, alluvium=0.004)
_ROUNDING = Stage(bumps=0.25, steps=14, retreat=0.03, creep=1, silting=0.7)
_SMOOTHING = Stage(steps=3, creep=1, silting=1)

_HILLS = Recipe(
    outline_side=32, relief=0.045, hillslope_area=0.01, river_slope=0.03, lowland=0.25,
    stages=(_KNOLLS, _VALLEYS, _COMBES, _ROUNDING, _SMOOTHING),
)

_PLAINS = Recipe(
    outline_side=32, relief=0.012, hillslope_area=0.02, river_slope=0.08, lowland=0.3,
    stages=(
        _KNOLLS,
        replace(_VALLEYS, incision=0.005, trenching=0.005),
        replace(_COMBES, floor_width=0.06, incision=0.005, trenching=0.009, alluvium=0.0015),
        _ROUNDING,
        _SMOOTHING,
    ),
)

_MOUNTAINS = Recipe(
    outline_side=64, relief=0.17, hillslope_area=0.009, river_slope=0.015, lowland=0.35,
    stages=(
        Stage(warp=1.0, bumps=0.5, sharpening=1, breach=True, floor_width=0.022, wall=0.15,
              steps=12, incision=0.025, retreat=0.06, silting=0.05),
        Stage(warp=0.9, bumps=0.65, sharpening=1, breach=True,
              steps=16, incision=0.03, fan_slope=0.15, retreat=0.08, silting=0.15, alluvium=0.002),
        Stage(warp=0.7, bumps=0.75, sharpening=1, breach=True,
              steps=16, incision=0.035, fan_slope=0.3, retreat=0.08, silting=0.45),
        Stage(warp=0.5, bumps=0.8, sharpening=1, breach=True,
              steps=10, incision=0.035, fan_slope=0.4, retreat=0.12, silting=0.8),
        Stage(warp=0.3, bumps=0.7, sharpening=1,
              steps=6, incision=0.04, fan_slope=0.5, retreat=0.16, silting=0.9),
    ),
)

_ISLANDS = Recipe(
    outline_side=64, relief=0.07, hillslope_area=0.003, river_slope=0.003,
    lowland=0.004, foot=-0.05, summit=0.8,
    stages=(
        Stage(warp=1.0, bumps=0.9, breach=True, steps=16, incision=0.05, retreat=0.01),
        Stage(warp=0.9, bumps=0.9, breach=True,
              steps=20, incision=0.04, retreat=0.03, creep=0.05, silting=0.05),
        Stage(warp=0.7, bumps=0.9, breach=True,
              steps=16, incision=0.035, fan_slope=0.1, retreat=0.04, creep=0.05, silting=0.3),
        Stage(warp=0.5, bumps=0.8, breach=True,
              steps=10, incision=0.03, fan_slope=0.3, retreat=0.08, creep=0.1, silting=0.7),
        Stage(warp=0.3, bumps=0.6,
              steps=6, incision=0.03, fan_slope=0.4, retreat=0.1, creep=0.1, silting=0.9),
    ),
)
# fmt: on

RECIPES = {"plains": _PLAINS, "hills": _HILLS, "mountains": _MOUNTAINS, "islands": _ISLANDS}
