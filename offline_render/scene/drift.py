"""How far the air has travelled, for a wind whose speed and direction both change."""

import cmath
import math
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, pairwise

from offline_render.scene.curves import MONOTONE_LIMIT, ScalarCurve, Time

# Five-point Gauss-Legendre quadrature on [-1, 1] (Abramowitz and Stegun, table 25.4).
_QUADRATURE = (
    (-0.9061798459386640, 0.2369268850561891),
    (-0.5384693101056831, 0.4786286704993665),
    (0.0, 0.5688888888888889),
    (0.5384693101056831, 0.4786286704993665),
    (0.9061798459386640, 0.2369268850561891),
)
MAX_TURN_DEGREES = 10.0  # within one interval of the quadrature


def downwind(direction_degrees: float) -> complex:
    """The unit vector, as east + i·north, along which a wind from that azimuth blows."""
    return cmath.rect(1.0, math.radians(270.0 - direction_degrees))


@lru_cache(maxsize=16)
def drift_of(speed: ScalarCurve, direction: ScalarCurve) -> "Drift":
    """The drift of a wind, tabulated once."""
    return Drift(speed, direction)


class Drift:
    """The integral of a wind's velocity from time 0, in metres, as east + i·north.

    While the direction holds, it is the closed-form integral of the speed. The sine of a cubic has
    no such form, so turns are summed over intervals that depend on the keyframes alone.
    """

    def __init__(self, speed: ScalarCurve, direction: ScalarCurve) -> None:
        self._speed, self._direction = speed, direction
        key_times = sorted({*speed.times, *direction.times})
        self._knots = key_times[:1]
        for start, end in pairwise(key_times):
            turn = abs(direction.at(end) - direction.at(start))
            count = 1 + int(MONOTONE_LIMIT * turn / MAX_TURN_DEGREES)
            self._knots += [start + (end - start) * n / count for n in range(1, count)] + [end]
        legs = (self._between(start, end) for start, end in pairwise(self._knots))
        self._totals = list(accumulate(legs, initial=0j))
        self._origin = self._from_first_knot(0.0)

    def at(self, t: Time) -> complex:
        """The drift at `t`."""
        return self._from_first_knot(float(t)) - self._origin

    def _from_first_knot(self, t: float) -> complex:
        index = max(bisect_right(self._knots, t) - 1, 0)
        return self._totals[index] + self._between(self._knots[index], t)

    def _between(self, start: float, end: float) -> complex:
        """The drift over an interval with no keyframe inside."""
        speed, direction = self._speed, self._direction
        middle, half = (start + end) / 2, (end - start) / 2
        if (held := direction.at(middle)) == direction.at(min(start, end)):
            return (speed.integral(end) - speed.integral(start)) * downwind(held)
        nodes = ((middle + half * node, weight) for node, weight in _QUADRATURE)
        return half * sum(weight * speed.at(t) * downwind(direction.at(t)) for t, weight in nodes)
