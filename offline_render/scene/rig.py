"""What moves a camera beside its keyframes: an even pace, an orbit and an unsteady hand."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from offline_render.scene.curves import PointCurve, Vector

_CHORDS = 512  # that measure the path between two keyframes

# The hand's sines, a row each for pan, tilt and roll. Their frequencies share no period, and
# their amplitudes fall as the frequency rises: a slow sway under a faint tremor.
_GOLDEN = (1 + math.sqrt(5)) / 2
_SWAY_RATES = _GOLDEN ** (np.arange(-2, 4) + np.array([[0.0], [0.37], [0.71]]))
_SWAY_PHASES = np.arange(_SWAY_RATES.size).reshape(_SWAY_RATES.shape) ** 2 * _GOLDEN
_SWAY_SIZES = 1 / (1 + _SWAY_RATES**1.5)
_SWAY_SIZES *= math.sqrt(2) / np.linalg.norm(_SWAY_SIZES, axis=1, keepdims=True)
_AXIS_SHARES = np.array([1.0, 1.0, 0.5])


class EvenPace:
    """A clock by which a path is followed at constant speed, between its ends, pauses and cuts."""

    def __init__(self, path: PointCurve, cuts: Iterable[float]) -> None:
        start, end = path.times[0], path.times[-1]
        stops = {start, end, *(cut for cut in cuts if start < cut < end)}
        for first, second in pairwise(path.keys):
            if first.value == second.value or first.interpolation == "step":
                stops |= {first.t, second.t}
        self._runs = [_paced(path, *run) for run in pairwise(sorted(stops))]

    def __call__(self, t: float) -> float:
        """The time on the path's own clock at which it is where it should be at `t`."""
        for even, own in self._runs:
            if own[0] < t < own[-1]:
                return float(np.interp(t, even, own))
        return t


def _paced(path: PointCurve, start: float, end: float) -> tuple[Vector, Vector]:
    """The times at which an even pace passes some points, and the path's own times there."""
    keys = [start, *(t for t in path.times if start < t < end), end]
    spans = [np.linspace(a, b, _CHORDS, endpoint=False) for a, b in pairwise(keys)]
    own = np.concatenate([*spans, [np.nextafter(end, start)]])  # a cut belongs to the next run
    chords = np.linalg.norm(np.diff([path.components(t) for t in own], axis=0), axis=1)
    covered = np.append(0, np.cumsum(chords))
    return (start + (end - start) * covered / covered[-1] if covered[-1] else own), own


def swung(point: Sequence[float], centre: Sequence[float], angle: float) -> list[float]:
    """A point turned about the vertical through `centre`, clockwise from above, in radians."""
    east, north = point[0] - centre[0], point[1] - centre[1]
    sin, cos = math.sin(angle), math.cos(angle)
    return [centre[0] + cos * east + sin * north, centre[1] + cos * north - sin * east, point[2]]


def unsteadiness(cycles: float) -> Vector:
    """Pan, tilt and roll after so many cycles of the hand. The first two have an RMS of 1."""
    waves = np.sin(math.tau * (_SWAY_RATES * cycles + _SWAY_PHASES))
    return np.asarray(_AXIS_SHARES * (_SWAY_SIZES * waves).sum(axis=1))


def turned(world_from_view: Vector, pan: float, tilt: float, roll: float) -> Vector:
    """An orientation after turning right, up and clockwise about its own axes, in radians."""
    axes = world_from_view.copy()
    for angle, moved, toward in ((pan, 2, 0), (tilt, 1, 2), (roll, 0, 1)):
        if angle:
            sin, cos = math.sin(angle), math.cos(angle)
            axes[:, [moved, toward]] = axes[:, [moved, toward]] @ [[cos, -sin], [sin, cos]]
    return axes
