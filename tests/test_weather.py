"""`[weather]` gives defaults to other tables, and wets or whitens the land."""

import math
import pickle

import numpy as np
import pytest

from offline_render import InputError, Scene
from offline_render.output.fingerprint import fingerprint
from offline_render.passes.particles.habits import precipitation


def scene_of(kind, **tables):
    return Scene.from_dict({"weather": {"kind": kind}, **tables})


def keyframes(*values, way="linear"):
    return [{"t": 2 * n, "value": value, "interpolation": way} for n, value in enumerate(values)]


def numbers(scene, t):
    curves = scene.wind.speed, scene.sky.haze, scene.clouds[0].coverage, scene.weather.curve("rain")
    return np.array([curve.at(t) for curve in curves])


def test_clear_weather_needs_no_cloud_fog_or_particles():
    scene = scene_of("clear")
    assert (scene.clouds, scene.fog, precipitation(scene.weather)) == ((), None, ())


def test_keyframes_blend_one_kind_into_the_next():
    turning = scene_of(keyframes("fair", "storm"))
    fair, storm = numbers(scene_of("fair"), 0), numbers(scene_of("storm"), 0)
    assert (storm > fair).all()
    for t in (0, 0.5, 2):
        assert numbers(turning, t) == pytest.approx(fair + t / 2 * (storm - fair))


def test_a_step_holds_the_weather_and_is_a_jump():
    scene = scene_of(keyframes("fair", "rain", way="step"))
    assert scene.fog.density.at(1.999) == 0 < scene.fog.density.at(2)
    assert set(scene.jumps) == {2}


@pytest.mark.parametrize("rate", [1, 40])
def test_the_veil_of_rain_is_that_of_marshall_and_palmers_drops(rate):
    diameters_mm, step = np.linspace(0, 12, 2000, retstep=True)
    per_m3 = 8000 * np.exp(-4.1 * rate**-0.21 * diameters_mm) * step
    extinction = 2 * (per_m3 * math.pi / 4 * (diameters_mm / 1000) ** 2).sum()
    scene = scene_of("fair").with_values({"weather.rain": rate})
    assert scene.fog.density.at(0) == pytest.approx(extinction, rel=0.01)


def test_the_scenes_own_key_wins_and_leaves_the_others_to_the_weather():
    own = {"wind": {"speed": 3}, "fog": {"density": 0.5}, "clouds": {"coverage": 0.1}}
    scene, plain = scene_of("storm", **own), scene_of("storm")
    assert scene.wind.speed.at(0) == 3  # which is also the default without weather
    assert (scene.fog.density.at(0), scene.clouds[0].coverage.at(0)) == (0.5, 0.1)
    assert len(scene.clouds) == 1  # no deck hides that coverage
    assert scene.wind.gustiness == plain.wind.gustiness != Scene().wind.gustiness
    assert (scene.fog.falloff, scene.clouds[0].base) == (plain.fog.falloff, plain.clouds[0].base)


def test_a_table_that_is_switched_off_stays_off():
    scene = scene_of("storm", fog=False, clouds=False).with_values({"seed": 1})
    assert (scene.fog, scene.clouds) == (None, ())


def test_only_the_first_cumulus_follows_the_weather():
    tables = [{"kind": "cirrus"}, {}, {}]
    layers, plain = (
        scene_of("rain", clouds=tables).clouds,
        Scene.from_dict({"clouds": tables}).clouds,
    )
    cumulus, deck = scene_of("rain").clouds
    assert layers == (plain[0], cumulus, plain[2], deck)


def test_a_changed_copy_keeps_own_keys_and_forgets_the_old_weather():
    own = {"wind": {"speed": 12}, "fog": {"patch_size": 90}, "clouds": {"size": 2}}
    assert scene_of("storm").wind.speed.at(0) == 12
    copy = pickle.loads(pickle.dumps(scene_of("storm", **own))).with_values({"seed": 0})
    assert copy.with_values({"weather.kind": "misty"}) == scene_of("misty", **own)
    assert copy.with_values({"weather": None}) == Scene.from_dict(own)
    assert Scene().with_values({"seed": 0}).with_values({"weather.kind": "snow"}) == scene_of(
        "snow"
    )


def test_the_resolved_scene_reads_back_and_has_its_own_fingerprint():
    scene = scene_of(keyframes("fair", "rain", "snow"), particles={"kind": "rain"})
    assert Scene.from_dict(scene.model_dump(mode="json")) == scene
    assert fingerprint(scene) != fingerprint(scene.with_values({"weather.wetness": 0.5}))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"weather": {"kind": "hail"}}, 'weather.kind: must be "clear", .* not "hail"'),
        ({"weather": {"kind": keyframes("fair", 3)}}, r"weather.kind\[1\].value: must be"),
        ({"particles": {"kind": "rain", "glow": 2}}, 'glow needs kind = "fireflies"'),
        ({"particles": {"size": 1, "density": 5}}, "they would hide each other 275 times"),
        ({"particles": {"kind": "snow", "range": 900}}, "too many .* range to 64 m"),
    ],
)
def test_bad_values_are_named(tables, message):
    with pytest.raises(InputError, match=message):
        Scene.from_dict(tables)


def test_rain_darkens_the_land_and_snow_whitens_it_and_buries_the_grass(open_renderer):
    lying = {"wetness": keyframes(0, 1, 0), "snow_cover": keyframes(0, 0, 1)}
    scene = Scene.from_dict(
        {
            "output": {"size": [48, 32], "fps": 0.5},
            "camera": {"position": [0, 0, 2], "look_at": [0, 1, 0]},
            "grass": {"region": [0, -5, 5, 5]},
            "weather": {"kind": "clear", **lying},
        }
    )
    with open_renderer(scene) as renderer:
        dry, wet, snowy = renderer.frames([1, 2, 3], ["linear"])
    for part in (np.s_[:, :10], np.s_[:, -16:]):  # bare, and grassy
        assert 0.5 < wet.linear[part].mean() / dry.linear[part].mean() < 0.95
        assert snowy.linear[part].mean() > 4 * dry.linear[part].mean()
    assert snowy.stats.blades < dry.stats.blades / 4
