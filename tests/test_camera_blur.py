"""Motion blur and depth of field against geometry, with the sun's disc as a point of light."""

import numpy as np
import pytest

from offline_render import Scene

SIZE = 64
FOCAL_MM, PIXEL_MM = 50, 36 / SIZE
FOCAL_PX = FOCAL_MM / PIXEL_MM
FPS = 24

# Above the air, with the sun straight ahead on black.
SPACE = Scene.from_dict(
    {
        "output": {"size": [SIZE, SIZE], "fps": FPS},
        "camera": {"position": [0, 0, 99_000], "look_at": [0, 1000, 100_000], "focal_length": 50},
        "sun": {"elevation": 45, "azimuth": 0},
    }
)
Y, X = np.indices((SIZE, SIZE)) - (SIZE - 1) / 2


def sunlight(open_renderer, values):
    with open_renderer(SPACE.with_values(values)) as renderer:
        return renderer.render(2, ["linear"]).linear[..., 1]


def tilt(px_per_frame):
    """Past the sun, which is in the middle in frame 2."""
    step_m = px_per_frame / FOCAL_PX * 1000
    return two_frames([0, 1000 - n * step_m, 100_000 + n * step_m] for n in (-1, 1))


def sunrise(px_per_frame):
    return two_frames(45 + n * np.degrees(px_per_frame / FOCAL_PX) for n in (-1, 1))


def two_frames(ends):
    return [{"t": t, "value": value} for t, value in zip((0, 2 / FPS), ends, strict=True)]


@pytest.fixture(scope="module")
def sharp(open_renderer):
    return sunlight(open_renderer, {})


def added_variance(image, sharp, offsets):
    return np.average(offsets**2, weights=image) - np.average(offsets**2, weights=sharp)


@pytest.mark.parametrize(
    ("quality", "angle", "movement"),
    [
        ("draft", 90, {"camera.look_at": tilt(32)}),
        ("standard", 270, {"camera.look_at": tilt(32)}),
        ("standard", 180, {"sun.elevation": sunrise(32)}),
    ],
)
def test_a_streak_is_even_and_as_long_as_the_shutter_is_open(
    open_renderer, sharp, quality, angle, movement
):
    values = {**movement, "camera.shutter_angle": angle, "output.quality": quality}
    image, length_px = sunlight(open_renderer, values), 32 * angle / 360
    assert np.sqrt(12 * added_variance(image, sharp, Y)) == pytest.approx(length_px, rel=0.05)
    assert abs(added_variance(image, sharp, X)) < 0.3
    assert image.sum() == pytest.approx(sharp.sum(), rel=0.1)
    along = image.sum(axis=1)[abs(Y[:, 0]) < length_px / 2 - 2]
    assert along.std() < 0.12 * along.mean()


def test_the_circle_of_confusion_is_a_thin_lenss(open_renderer, sharp):
    f_stop, focus_mm = 0.8, 300
    values = {"camera.f_stop": f_stop, "camera.focus_distance": focus_mm / 1000}
    image = sunlight(open_renderer, values)
    radius_px = FOCAL_MM**2 / (f_stop * (focus_mm - FOCAL_MM)) / PIXEL_MM / 2
    for offsets in (X, Y):
        assert 2 * np.sqrt(added_variance(image, sharp, offsets)) == pytest.approx(
            radius_px, rel=0.03
        )
    assert image.sum() == pytest.approx(sharp.sum(), rel=0.06)
    inside = image[np.hypot(X, Y) < radius_px - 2]
    assert inside.std() < 0.2 * inside.mean(), "separate images of the sun show"
    assert image[np.hypot(X, Y) > radius_px + 3].sum() < 0.002 * image.sum()


GRASS = Scene.from_dict(
    {
        "output": {"size": [64, 48], "fps": FPS},
        "camera": {"position": [0, 0, 0.7], "look_at": [0, 1.2, 0.3], "fov": 20},
        "wind": {"speed": 12},
        "grass": {"density": 150, "width": 0.012, "region": [-1, 0, 1, 4]},
    }
)


def detail(image):
    return np.abs(np.diff(image, axis=1)).mean(axis=(1, 2))


def test_only_the_plane_in_focus_stays_sharp(open_renderer):
    """Straight down on bare ground, which all lies at one depth."""
    view = {"grass": None, "camera.look_at": [0, 0, 0], "camera.fov": 30}
    pictures = []
    for lens in ({}, {"camera.f_stop": 1}, {"camera.f_stop": 1, "camera.focus_distance": 0.3}):
        with open_renderer(GRASS.with_values({**view, **lens})) as renderer:
            pictures.append(renderer.render(1, ["linear"]).linear)
    pinhole, focused, defocused = (detail(picture).mean() for picture in pictures)
    assert focused > 0.7 * pinhole
    assert defocused < 0.3 * pinhole


def test_grass_in_the_wind_blurs_as_the_mean_of_many_instants(open_renderer):
    instants = 9
    with open_renderer(GRASS.with_values({"camera.shutter_angle": 360})) as renderer:
        blurred = renderer.render(2, ["linear"]).linear
    with open_renderer(GRASS.with_values({"output.fps": FPS * instants})) as renderer:
        numbers = range(1 + instants - instants // 2, 2 + instants + instants // 2)
        frames = np.array([frame.linear for frame in renderer.frames(numbers, ["linear"])])
    reference, still = frames.mean(axis=0), frames[instants // 2]
    assert np.abs(blurred - reference).mean() < 0.65 * np.abs(still - reference).mean()
    assert blurred.mean() == pytest.approx(reference.mean(), rel=0.02)


def test_a_blurred_frame_is_the_same_tiled_and_alone_and_its_aovs_are_sharp(open_renderer):
    plain = GRASS.with_values({"camera.shake": 1, "fog": {}, "output.size": [32, 24]})
    scene = plain.with_values({"camera.shutter_angle": 180, "camera.f_stop": 2})
    layers = ["rgb", "linear", "depth", "motion"]
    with open_renderer(scene) as whole, open_renderer(scene, tile_size=(19, 24)) as tiled:
        _, expected = whole.frames([1, 2], layers)
        frame = tiled.render(2, layers)
    for name in layers:
        np.testing.assert_array_equal(frame.layers[name], expected.layers[name], err_msg=name)
    with open_renderer(plain) as renderer:
        unblurred = renderer.render(2, layers)
    for name in ("depth", "motion"):
        np.testing.assert_array_equal(frame.layers[name], unblurred.layers[name], err_msg=name)
