"""Gravity, wind and colliders, run on the shipped shaders."""

from fractions import Fraction

import numpy as np
import pytest
from grass_support import grown, lawn, lengths_of, noise_of, points_along

from offline_render.passes.moment import Moment
from offline_render.passes.textures import perlin_noise

TRIALS = 4096
STILL = {"speed": 0}
RUNNER = {
    "position": [
        {"t": 0, "value": [-5, 4, 0.25], "interpolation": "linear"},
        {"t": 2, "value": [5, 4, 0.25], "interpolation": "linear"},
    ],
    "radius": 0.3,
    "recovery": 3,
}


def wind_block(scene, time):
    return Moment.of(scene, Fraction(time), lambda *_: 0.0).wind


def directions(rng):
    angles = rng.uniform(0, 2 * np.pi, TRIALS)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def bend(gpu, *, speed, stiffness=None, pushed=False, steepest=0.0):
    """Lengths, ground slopes, control points and tips of seeded random blades."""
    rng = np.random.default_rng(4)
    length = rng.uniform(0.01, 8, TRIALS)
    lean, weight, phase, push, slope = rng.uniform(0, [1.3, 3.6, 1, 1.45, steepest], (TRIALS, 5)).T
    stiff = np.exp(rng.uniform(-3, 5, TRIALS))
    stiff = stiff if stiffness is None else np.full(TRIALS, stiffness)
    slopes = slope[:, None] * directions(rng)
    posture = [length, directions(rng), lean, weight, stiff, phase]
    forces = [np.tile([speed, 0], (TRIALS, 1)), pushed * push[:, None] * directions(rng), slopes]
    rows = np.float32(np.column_stack([*posture, *forces]))
    trials, curves = gpu.scratch_buffer("trials", rows.nbytes), gpu.scratch_buffer("c", 36 * TRIALS)
    gpu.upload(trials, rows)
    wind = wind_block(lawn(wind={"gustiness": 1}), 1.3)
    gpu.run("tests/grass_bend", TRIALS, wind=wind, trials=trials, curves=curves)
    _, control, tip = gpu.read(curves, np.float32, (TRIALS, 3, 3)).swapaxes(0, 1)
    return length, slopes, control, tip


@pytest.mark.parametrize("speed", [0, 0.5, 4, 15, 300])
@pytest.mark.parametrize("pushed", [False, True])
def test_length_is_kept_and_nothing_goes_underground(gpu, speed, pushed):
    length, slopes, control, tip = bend(gpu, speed=speed, pushed=pushed, steepest=1.5)
    np.testing.assert_allclose(lengths_of(control, tip), length, rtol=0.02)
    points = points_along(control, tip)[:, 1:]
    assert (points[..., 2] > np.einsum("bpi,bi->bp", points[..., :2], slopes)).all()


def test_grown_blades_keep_their_length_in_a_gale(gpu):
    calm, gale = (grown(gpu, lawn(wind={"speed": speed}), 0.7) for speed in (0, 30))
    np.testing.assert_array_equal(calm.root, gale.root)
    lengths = [lengths_of(each.control, each.tip) for each in (gale, calm)]
    np.testing.assert_allclose(*lengths, rtol=0.02)
    assert gale.tip[:, 2].min() > 0


def test_wind_bends_blades_downwind_and_stiff_ones_less(gpu):
    def lean(speed, stiffness):
        length, _, _, tip = bend(gpu, speed=speed, stiffness=stiffness)
        return np.mean(tip[:, 0] / length)

    assert abs(lean(0, 2)) < 0.03
    assert 0.05 < lean(3, 2) < lean(9, 2) < lean(40, 2)
    assert lean(9, 20) < 0.3 * lean(9, 2)


def test_gravity_droops_soft_blades_further(gpu):
    soft, stiff = (bend(gpu, speed=0, stiffness=stiffness)[3][:, 2] for stiffness in (1, 10))
    assert (soft <= stiff + 1e-4).mean() > 0.95
    assert soft.mean() < 0.7 * stiff.mean()


def test_no_wind_means_no_motion(gpu):
    first, later = (grown(gpu, lawn(wind=STILL), time) for time in (0, 1234.5))
    np.testing.assert_array_equal(first.tip, later.tip)
    np.testing.assert_array_equal(first.control, later.control)
    first, later = (grown(gpu, lawn(), time) for time in (0, 0.5))
    assert np.linalg.norm(first.tip - later.tip, axis=1).mean() > 0.01


def wind_field(gpu, time, ago_s=0.0):
    result = gpu.scratch_buffer("wind", 8 * 128 * 128)
    wind = wind_block(lawn(wind={"speed": 6, "direction": 270}), time)
    gpu.run(
        "tests/grass_wind",
        (128, 128),
        noise=noise_of(gpu, 1),
        wind=wind,
        ago_s=ago_s,
        result=result,
    )
    return gpu.read(result, np.float32, (128, 128, 2))


def test_gusts_travel_with_the_wind(gpu):
    before, after = (wind_field(gpu, time)[..., 0] for time in (10, 11))
    likeness = [
        np.corrcoef(before[:, :100].ravel(), after[:, n : 100 + n].ravel())[0, 1] for n in range(20)
    ]
    assert np.argmax(likeness) == 6
    assert max(likeness) > 0.7
    assert before.mean() == pytest.approx(6, rel=0.15)
    assert before.std() > 1.5


def test_a_lagging_blade_feels_the_wind_of_a_moment_ago(gpu):
    lagged, earlier, now = wind_field(gpu, 10, 0.3), wind_field(gpu, 9.7), wind_field(gpu, 10)
    assert np.abs(lagged - earlier).mean() < 0.6 * np.abs(lagged - now).mean()


def test_perlin_noise_tiles():
    noise = perlin_noise((1, 2))
    for axis in range(3):
        steps = np.moveaxis(np.abs(noise - np.roll(noise, 1, axis)), axis, 0).mean(axis=(1, 2))
        assert steps[0] < 1.2 * steps[1:].max()


def length_within(blades, centre, radius):
    points = blades.root[:, None] + points_along(blades.control, blades.tip)
    return np.count_nonzero(np.linalg.norm(points - centre, axis=2) < radius)


def test_a_collider_parts_the_grass_and_its_trail_recovers(gpu):
    scene, rest = lawn(wind=STILL, colliders=RUNNER), grown(gpu, lawn(wind=STILL))
    beside = rest.root[:, 1] - 4
    on_path = (np.abs(beside) < 0.25) & (np.abs(rest.root[:, 0]) < 0.2)
    moved = []
    for time in (0.5, 1, 2, 3, 3.9, 4.3):  # it passes x = 0 at t = 1
        blades = grown(gpu, scene, time)
        shift = blades.tip - rest.tip
        moved.append(np.linalg.norm(shift[on_path], axis=1).mean())
        assert not shift[np.abs(beside) > 0.55].any()
        if time == 1:
            assert (np.sign(blades.tip[on_path, 1]) == np.sign(beside[on_path])).mean() > 0.9
            assert length_within(blades, [0, 4, 0.25], 0.27) < 0.2 * length_within(
                rest, [0, 4, 0.25], 0.27
            )
    assert moved[0] == 0
    assert moved[1] > moved[2] > moved[3] > moved[4] > 0
    assert moved[1] > 0.2
    assert moved[5] == 0


def test_a_collider_that_jumps_leaves_no_trail_between(gpu):
    jump = [
        {"t": 0, "value": [-2, 4, 0.2], "interpolation": "step"},
        {"t": 1, "value": [2, 4, 0.2]},
    ]
    blades = grown(gpu, lawn(wind=STILL, colliders={"position": jump}), 1.2)
    moved = (blades.tip != grown(gpu, lawn(wind=STILL)).tip).any(axis=1)
    assert set(np.round(blades.root[moved, 0] / 2)) == {-1, 1}


def test_a_trail_is_the_same_when_its_frame_is_rendered_alone(open_renderer):
    scene = lawn(colliders=RUNNER, output={"size": [64, 36], "fps": 4})
    with open_renderer(scene) as renderer:
        *_, in_sequence = renderer.frames(range(1, 8))
    with open_renderer(scene) as renderer:
        np.testing.assert_array_equal(renderer.render(7).rgb, in_sequence.rgb)
    with open_renderer(scene.with_values({"colliders": None})) as renderer:
        assert (renderer.render(7).rgb != in_sequence.rgb).any(axis=2).mean() > 0.1
