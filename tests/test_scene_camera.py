"""The camera's pose and cuts, and the sun's direction."""

import math

import numpy as np
import pytest

from offline_render.scene import Scene


def flat(x, y, clearance):
    return 0.0


def camera(**keys):
    return Scene.from_dict({"camera": keys}).camera


def keyframes(*values, interpolation="smooth"):
    return [{"t": t, "value": v, "interpolation": interpolation} for t, v in enumerate(values)]


def test_the_columns_are_right_down_and_forward():
    pose = camera(position=[0, 0, 2], look_at=[10, 0, 2], fov=90).pose(0, flat)
    np.testing.assert_allclose(pose.world_from_view.T, [[0, -1, 0], [0, 0, -1], [1, 0, 0]])
    assert pose.fov == pytest.approx(math.pi / 2)


def test_any_pose_is_a_level_rotation_towards_its_target():
    for target in np.random.default_rng(1).normal(0, 50, (20, 3)):
        matrix = (
            camera(position=[0, 0, 1], look_at=np.add(target, (0, 0, 1)))
            .pose(0, flat)
            .world_from_view
        )
        np.testing.assert_allclose(matrix.T @ matrix, np.eye(3), atol=1e-12)
        np.testing.assert_allclose(matrix[:, 2], target / np.linalg.norm(target))
        assert np.linalg.det(matrix) == pytest.approx(1)
        assert matrix[2, 0] == 0
        assert matrix[2, 1] < 0


@pytest.mark.parametrize(("above_ground", "z", "rise"), [(True, 102, 0.5**0.5), (False, 2, 0)])
def test_above_ground_lifts_each_point_by_the_ground_below_it(above_ground, z, rise):
    lens = camera(position=[0, 0, 2], look_at=[0, 10, 2], above_ground=above_ground)
    pose = lens.pose(0, lambda x, y, clearance: 100 + y)
    assert pose.position.tolist() == [0, 0, z]
    assert pose.world_from_view[2, 2] == pytest.approx(rise)


def test_straight_down_has_north_at_the_top_along_a_whole_flight():
    lens = camera(
        position=keyframes([0, 0, 100], [50, 10, 300], [60, 90, 120]),
        look_at=keyframes([0, 0, 0], [50, 10, 0], [60, 90, 0]),
    )
    for t in np.linspace(-1, 3, 17):
        np.testing.assert_allclose(lens.pose(t, flat).world_from_view, np.diag([1, -1, -1]))


@pytest.mark.parametrize("interpolation", ["smooth", "ease"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_tilt_to_or_from_straight_down_keeps_its_heading(order, interpolation):
    targets = [[50, 0, 0], [0, 0, 0]][::order]
    lens = camera(position=[0, 0, 100], look_at=keyframes(*targets, interpolation=interpolation))
    for t in (-5, 0, 0.5, 1, 5):
        np.testing.assert_allclose(lens.pose(t, flat).world_from_view[:, 0], [0, -1, 0])


def test_a_heading_does_not_carry_across_a_cut():
    lens = camera(
        position=[0, 0, 100], look_at=keyframes([50, 0, 0], [0, 0, 0], interpolation="step")
    )
    np.testing.assert_allclose(lens.pose(1, flat).world_from_view, np.diag([1, -1, -1]))


def test_flying_through_the_target_keeps_the_direction_for_that_instant():
    lens = camera(position=keyframes([-10, 0, 2], [10, 0, 2]), look_at=[0, 0, 2])
    np.testing.assert_allclose(lens.pose(0.5, flat).world_from_view[:, 2], [1, 0, 0])


def test_cuts_are_the_steps_that_change_something():
    lens = camera(
        position=keyframes([0, 0, 2], [0, 0, 2], [9, 0, 2], interpolation="step"),
        fov=keyframes(50, 50, 30, 20, interpolation="step"),
    )
    assert lens.cuts == (2, 3)
    assert camera(fov=keyframes(50, 30)).cuts == ()


@pytest.mark.parametrize(
    ("elevation", "azimuth", "expected"),
    [(0, 0, [0, 1, 0]), (30, 90, [0.75**0.5, 0, 0.5]), (-90, 17, [0, 0, -1])],
)
def test_the_suns_azimuth_runs_clockwise_from_north(elevation, azimuth, expected):
    sun = Scene.from_dict({"sun": {"elevation": elevation, "azimuth": azimuth}}).sun
    np.testing.assert_allclose(sun.direction(0), expected, atol=1e-12)
