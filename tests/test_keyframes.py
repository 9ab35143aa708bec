"""Curves: their shapes, their limits and their integrals."""

from fractions import Fraction

import numpy as np
import pytest

from offline_render.scene import ColorCurve, PointCurve, ScalarCurve, Scene
from offline_render.scene.curves import Keyframe

KINDS = ("smooth", "linear", "ease", "step")


def scalar(*keys):
    return ScalarCurve([Keyframe(t, (value,), *rest) for t, value, *rest in keys])


def random_keys(seed, components, kinds=("smooth",)):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.uniform(0.05, 3, 7)) - 4
    values = rng.uniform(0, 1, (7, components)) ** 4
    return [
        Keyframe(float(t), tuple(value.tolist()), str(rng.choice(kinds)))
        for t, value in zip(times, values, strict=True)
    ]


def velocities_around(curve, t, step=1e-7):
    return (curve.at(t) - curve.at(t - step)) / step, (curve.at(t + step) - curve.at(t)) / step


def integrate(function, end, key_times):
    """Gauss-Legendre quadrature from 0, with no interval across a keyframe."""
    low, high = sorted((0, end))
    edges = sorted({*np.linspace(low, high, 20), *(t for t in key_times if low < t < high)})
    nodes, weights = np.polynomial.legendre.leggauss(20)
    total = sum(
        weight * width / 2 * function(start + width * (node + 1) / 2)
        for start, width in zip(edges, np.diff(edges), strict=False)
        for node, weight in zip(nodes, weights, strict=True)
    )
    return np.sign(end) * total


@pytest.mark.parametrize(
    ("kind", "expected"), [("smooth", 2.5), ("linear", 2.5), ("ease", 1.5625), ("step", 0)]
)
def test_each_interpolation_a_quarter_of_the_way(kind, expected):
    curve = scalar((1, 0, kind), (5, 10))
    assert curve.at(Fraction(2)) == pytest.approx(expected)
    assert [curve.at(t) for t in (-3, 1, 5, 99)] == [0, 0, 10, 10]


def test_a_constant_is_a_curve():
    curve = Scene.from_dict({"wind": {"speed": 4}}).wind.speed
    assert curve.is_constant
    assert (curve.at(-7), curve.integral(Fraction(-1, 2))) == (4, -2)
    assert not scalar((0, 1), (1, 2)).is_constant


def test_a_step_lands_on_the_frame_at_its_time():
    curve = scalar((0, 0, "step"), (0.3, 1))
    assert [curve.at(Fraction(n, 10)) for n in (2, 3)] == [0, 1]


@pytest.mark.parametrize("seed", range(10))
def test_colours_pass_through_their_keyframes_and_never_overshoot(seed):
    keys = random_keys(seed, 3, ("smooth", *KINDS))
    curve = ColorCurve(keys)
    for index, start in enumerate(keys[:-1]):
        end = keys[index + 1]
        values = np.array([curve.at(t) for t in np.linspace(start.t, end.t, 60)])
        assert (tuple(values[0]), tuple(values[-1])) == (start.value, end.value)
        assert np.all(np.diff(values, axis=0) * np.subtract(end.value, start.value) >= -1e-15)


@pytest.mark.parametrize("seed", range(10))
def test_velocity_is_continuous_at_smooth_and_eased_keyframes(seed):
    curve = PointCurve(random_keys(seed, 3, ("smooth", "smooth", "ease")))
    for t in curve.times[1:-1]:
        np.testing.assert_allclose(*velocities_around(curve, t), atol=1e-3)


def test_smooth_takes_over_the_speed_of_a_linear_stretch():
    curve = scalar((0, 0, "linear"), (1, 1), (2, 5))
    assert velocities_around(curve, 1) == pytest.approx((1, 1), abs=1e-4)


def test_a_path_rounds_a_corner_without_stopping_or_dipping():
    curve = PointCurve([Keyframe(0, (0, 0, 1)), Keyframe(1, (10, 0, 1)), Keyframe(2, (10, 10, 50))])
    np.testing.assert_allclose(velocities_around(curve, 1), [[5, 5, 0]] * 2, atol=1e-3)
    assert min(curve.at(t)[2] for t in np.linspace(0, 2, 200)) == 1


def test_a_straight_path_never_backs_up_and_a_hold_stays_still():
    distances = (0, 1, 100, 100)
    curve = PointCurve([Keyframe(t, (d, 2 * d, 0)) for t, d in enumerate(distances)])
    path = np.array([curve.at(t) for t in np.linspace(0, 3, 301)])
    assert np.all(np.diff(path[:, 0]) >= 0)
    np.testing.assert_allclose(path[:, 1], 2 * path[:, 0])
    assert np.all(path[200:] == (100, 200, 0))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("kind", "components"), [(ScalarCurve, 1), (PointCurve, 3)])
def test_integrals_match_quadrature(kind, components, seed):
    curve = kind(random_keys(seed, components, KINDS))
    assert np.all(curve.integral(0) == 0)
    for t in (-9, -1.3, 0.4, 30):
        np.testing.assert_allclose(curve.integral(t), integrate(curve.at, t, curve.times), 1e-10)


@pytest.mark.parametrize(("direction", "towards"), [(270, (1, 0)), (0, (0, -1)), (180, (0, 1))])
def test_wind_blows_away_from_its_direction(direction, towards):
    wind = Scene.from_dict({"wind": {"speed": 2, "direction": direction}}).wind
    np.testing.assert_allclose(wind.velocity(0), np.multiply(towards, 2), atol=1e-12)
    np.testing.assert_allclose(wind.drift(-5), np.multiply(towards, -10), atol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_drift_is_the_integral_of_a_turning_gusting_wind(kind):
    speed = [{"t": -1, "value": 1}, {"t": 2, "value": 20}, {"t": 7, "value": 3}]
    direction = [
        {"t": 1, "value": 0, "interpolation": kind},
        {"t": 4, "value": 500},
        {"t": 9, "value": 90},
    ]
    wind = Scene.from_dict({"wind": {"speed": speed, "direction": direction}}).wind
    for t in (12, -3, 0, 1.7, 4, 8.2):
        expected = integrate(wind.velocity, t, wind.speed.times + wind.direction.times)
        np.testing.assert_allclose(wind.drift(t), expected, atol=1e-7)
