"""The camera's lens, moves and shutter, and the matrices that it is exported as."""

import json
import math
from fractions import Fraction
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest

from offline_render import InputError
from offline_render.passes.grass.thinning import DETAILS, thinning_of
from offline_render.passes.shutter import open_span, parts_of
from offline_render.passes.view import VIEWS, view_shifts
from offline_render.scene import FrameCamera, Quality, Scene, nerfstudio_transforms

SIZE = 300, 200


def scene_of(size=SIZE, quality="standard", **camera):
    return Scene.from_dict({"output": {"size": size, "quality": quality}, "camera": camera})


def pose(scene, t=0):
    return scene.pose(t, lambda *_: 0.0)


def keys(*pairs, interpolation="smooth"):
    return [{"t": t, "value": value, "interpolation": interpolation} for t, value in pairs]


def pixel_of(scene, point):
    ndc = FrameCamera(pose(scene), scene.output.size).world_to_ndc @ [*point, 1]
    return ndc[:2] / ndc[3] * scene.output.size


@pytest.mark.parametrize("size", [(300, 200), (200, 300)])
def test_an_18_mm_lens_spans_a_right_angle_along_the_longer_side(size):
    scene = scene_of(size, focal_length=18)
    assert FrameCamera(pose(scene), size).intrinsics[0, 0] == pytest.approx(150)


def test_a_known_point_has_its_place_in_every_convention():
    """From 2 m up, looking east with a right angle of view: south is to the right."""
    scene = scene_of(position=[5, 0, 2], look_at=[15, 0, 2], fov=90)
    camera, point = FrameCamera(pose(scene), SIZE), np.array([15, -5, 4, 1])
    np.testing.assert_allclose(camera.world_to_camera @ point, [5, 2, 10, 1])
    np.testing.assert_allclose(
        camera.intrinsics @ (camera.world_to_view @ point)[:3] / 10, [200, 80, 1]
    )
    np.testing.assert_allclose(pixel_of(scene, point[:3]), [200, 80])

    data = json.loads(json.dumps(nerfstudio_transforms([("a.png", camera)])))
    x, y, z, _ = np.linalg.solve(data["frames"][0]["transform_matrix"], point)
    pixel = data["cx"] + data["fl_x"] * x / -z, data["cy"] - data["fl_y"] * y / -z
    assert z < 0
    assert (*pixel, data["w"], data["h"]) == pytest.approx((200, 80, *SIZE))


def test_a_zoom_gives_each_frame_its_own_focal_length():
    scene = scene_of(focal_length=keys((0, 18), (1, 36)))
    data = nerfstudio_transforms((f"{t}.png", FrameCamera(pose(scene, t), SIZE)) for t in (0, 1))
    assert [frame["fl_y"] for frame in data["frames"]] == pytest.approx([150, 300])
    assert "fl_y" not in data
    assert data["cx"] == 150


def test_a_clockwise_roll_lifts_the_right_of_the_horizon():
    scene = scene_of(position=[0, 0, 1], look_at=[0, 10, 1], fov=90, roll=30)
    np.testing.assert_allclose(pixel_of(scene, [10, 10, 1]), [150 + 100 * 0.75**0.5, 50])


def test_an_orbit_follows_the_integral_of_its_rate_clockwise():
    rate = keys((0, 0), (2, 90), interpolation="linear")
    scene = scene_of(position=[3, -6, 5], look_at=[3, 4, 0], orbit=rate)
    np.testing.assert_allclose(pose(scene, 2).position, [-7, 4, 5])
    np.testing.assert_allclose(pose(scene, 3).position, [3, 14, 5])
    assert pose(scene, 2.3).focus_m == pytest.approx(math.hypot(10, 5))


def test_constant_speed_keeps_the_path_its_pauses_and_its_cuts():
    path = keys((0, [0, 0, 2]), (0.5, [30, 5, 2]), (4, [35, 20, 9]), (5, [35, 20, 9]))
    path += [*keys((6, [40, 20, 9]), interpolation="step"), *keys((7, [0, 0, 50]))]
    scene = scene_of(position=path, constant_speed=True)
    places = np.array([pose(scene, t).position for t in np.linspace(0, 4, 200)])
    speeds = np.linalg.norm(np.diff(places, axis=0), axis=1)
    np.testing.assert_allclose(speeds, speeds.mean(), rtol=0.005)
    assert np.linalg.norm(places - [30, 5, 2], axis=1).min() < speeds.mean()
    for t, place in ((4.5, [35, 20, 9]), (6.99, [40, 20, 9]), (7, [0, 0, 50])):
        np.testing.assert_allclose(pose(scene, t).position, place)


def test_shake_has_the_size_asked_for_and_is_smooth():
    scene = scene_of(position=[0, 0, 1], look_at=[0, 10, 1], shake=0.5)
    sights = np.array([pose(scene, n / 24).world_from_view[:, 2] for n in range(1500)])
    angles = np.degrees(sights[:, [0, 2]])
    np.testing.assert_allclose(np.sqrt((angles**2).mean(axis=0)), 0.5, rtol=0.1)
    assert abs(np.corrcoef(angles.T)[0, 1]) < 0.1
    assert np.abs(np.diff(angles, axis=0)).max() < 0.5


@pytest.mark.parametrize(
    ("camera", "message"),
    [
        ({"fov": 30, "focal_length": 85}, "Remove one"),
        ({"focus_distance": 3}, "needs an f_stop"),
        ({"sensor_width": 24}, "does nothing without"),
        ({"shake_frequency": 3}, "needs a shake"),
        ({"constant_speed": True}, "needs keyframes"),
        ({"shutter_angle": 400}, "shutter_angle"),
    ],
)
def test_keys_that_would_do_nothing_are_refused(camera, message):
    with pytest.raises(InputError, match=message):
        scene_of(**camera)


def test_the_shutter_keeps_its_length_and_never_spans_a_cut():
    scene = scene_of(shutter_angle=360, fov=keys((0, 50), (0.51, 20), interpolation="step"))
    for number in range(1, 16):
        time = scene.output.time_of(number)
        start, end = open_span(scene, time)
        assert 0 <= start <= time <= end == start + Fraction(1, 24)
        assert scene.camera.fov.at(start) == scene.camera.fov.at(end)
    assert open_span(scene, Fraction(1, 4)) == (Fraction(11, 48), Fraction(13, 48))


@pytest.mark.parametrize("quality", get_args(Quality))
@pytest.mark.parametrize(
    "blur", [{"shutter_angle": 180}, {"f_stop": 2}, {"shutter_angle": 180, "f_stop": 2}]
)
def test_equal_parts_fill_the_shutter_and_the_lens(quality, blur):
    scene = scene_of(quality=quality, **blur)
    parts = parts_of(scene, Fraction(0))
    assert len(parts) >= VIEWS[quality]
    assert (parts[0].time, parts[0].lens.point) == (0, (0, 0))
    slices = sorted({(part.start, part.end) for part in parts})
    lenses = {(part.lens.areas, part.lens.turns) for part in parts}
    assert len(slices) * len(lenses) == len(parts)
    assert all(first[1] == second[0] for first, second in pairwise(slices))
    assert (slices[0][0], slices[-1][1]) == open_span(scene, Fraction(0))
    shares = [np.diff(lens).prod() for lens in lenses]
    np.testing.assert_allclose(shares, ("f_stop" in blur) / len(lenses))
    np.testing.assert_allclose(view_shifts(len(parts)).mean(axis=0), 0, atol=1e-12)


def test_the_grass_of_a_huge_still_is_that_of_4k():
    def ranges(height):
        detail = DETAILS["standard"].for_size((2 * height, height))
        return thinning_of(400, 0.005, 0.4, height, detail)

    assert ranges(8192) == pytest.approx(ranges(2048))
    assert ranges(2048)["full_m"] == pytest.approx(2 * ranges(1024)["full_m"])
