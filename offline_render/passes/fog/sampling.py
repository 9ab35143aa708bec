"""How finely fog is sampled, in space and over frames."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from offline_render.passes.blocks import Size, Vector
from offline_render.scene import Quality, Scene

_NOMINAL_SIDE_PX = 1920  # an image with a longer side has larger froxels, and no more of them
_LAMPLIT_SCALE = 0.4  # a smaller one shrinks them, down to this, only for the sharp edges of beams
_ROWS_PER_SIDE = 1.5  # fog lies in sheets, so it changes faster upward than sideways
_HALTON_BASES = (3, 5, 2)  # the best of them goes to depth, where froxels are longest
_JITTER_REACH = (0.5, 0.5, 1)  # sideways, a whole froxel blurs more than it smooths


@dataclass(frozen=True)
class Sampling:
    """A grid of froxels, its jitter and its history."""

    side_px: int
    slices: int
    jitters: int  # frames after which the jitter repeats; 1 is none
    window: int  # frames that are blended, at most 4. With all the jitters, still fog is steady

    def grid(self, size: Size, lamplit: bool) -> tuple[int, int, int]:
        """Columns, rows and slices for an image."""
        side_px = self.side_px * max(max(size) / _NOMINAL_SIDE_PX, _LAMPLIT_SCALE if lamplit else 1)
        columns, rows = size[0] / side_px, _ROWS_PER_SIDE * size[1] / side_px
        return math.ceil(columns) + 1, math.ceil(rows) + 1, self.slices

    def jitter(self, frame: int) -> Vector:
        """Where that frame samples a froxel, from its middle."""
        return _centred_halton(self.jitters)[frame % self.jitters]


SAMPLING: dict[Quality, Sampling] = {
    "draft": Sampling(16, 48, jitters=2, window=2),
    "standard": Sampling(12, 96, jitters=4, window=4),
    "high": Sampling(8, 128, jitters=4, window=4),
    "ultra": Sampling(4, 256, jitters=4, window=4),
}


def window_times(scene: Scene, time: Fraction, window: int) -> list[Fraction]:
    """The times of the frames that are blended, the latest first. None lies before a cut."""
    sampled = (scene.sun, scene.moon, scene.fog, *scene.clouds)
    cuts = (*scene.camera.cuts, *(jump for each in sampled if each for jump in each.jumps))
    start = max((cut for cut in cuts if cut <= float(time)), default=-math.inf)
    times = (time - age / scene.output.fps for age in range(window))
    return [each for each in times if float(each) >= start]


@cache
def _centred_halton(count: int) -> list[Vector]:
    points = np.array([[_radical_inverse(i, base) for base in _HALTON_BASES] for i in range(count)])
    return list((points - points.mean(axis=0)) * _JITTER_REACH)


def _radical_inverse(index: int, base: int) -> float:
    rest, digit = divmod(index, base)
    return (digit + _radical_inverse(rest, base)) / base if index else 0.0
