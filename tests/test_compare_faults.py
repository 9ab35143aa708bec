"""Seeded faults must fail under the default profile, and a processor's rounding must pass."""

import io
import math
import platform
import shutil

import numpy as np
import pytest
from PIL import Image, ImageFilter
from render_support import render_in_another_process

from offline_render import Renderer, Scene
from offline_render.compare import DEFAULT, PERCEPTUAL, compare, compare_files

FRAME = 12
SCENE = Scene.from_dict(
    {
        "output": {"size": [128, 72]},
        "camera": {"position": [0, 0, 1.2], "look_at": [0, 3, 0.8], "fov": 50},
        "sun": {"elevation": 15, "azimuth": 50},
        "wind": {"speed": 3},
        "grass": {"region": [-4, 0, 4, 8], "height": 0.45, "density": 1200},
        "fog": {"density": 0.002},
    }
)
SCENE_FAULTS = {
    "fog off": {"fog": None},
    "exposure 5% up": {"film.exposure": math.log2(1.05)},
    "sun moved 1 degree": {"sun.azimuth": 51},
    "grass 2% taller": {"grass.height": 0.459},
}


def patched(pixels, where, change):
    result = pixels.astype(int)
    result[where] += change
    return result.clip(0, 255).astype(np.uint8)


def through_jpeg(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=90)
    return np.asarray(Image.open(file))


def noise(pixels):
    return np.random.default_rng(1).normal(0, 3, pixels.shape).round().astype(int)


PIXEL_FAULTS = {
    "a 6x6 patch 10 levels off": lambda p: patched(p, np.s_[45:51, 61:67], 10),
    "a line of 12 pixels": lambda p: patched(p, np.s_[10:22, 30], -20),
    "one firefly": lambda p: patched(p, np.s_[60, 40], 255),
    "a black last row": lambda p: patched(p, np.s_[-1], -255),
    "a tint of 2 levels": lambda p: patched(p, np.s_[..., 2], 2),
    "noise of 3 levels": lambda p: patched(p, ..., noise(p)),
    "channels swapped": lambda p: p[..., ::-1],
    "a one-pixel shift": lambda p: np.concatenate([p[:, :1], p[:, :-1]], axis=1),
    "upside down": lambda p: p[::-1],
    "a column short": lambda p: p[:, :-1],
    "gamma 2.4 for 2.2": lambda p: (255 * (p / 255) ** (2.2 / 2.4)).round().astype(np.uint8),
    "video range": lambda p: (16 + p * (219 / 255)).round().astype(np.uint8),
    "banding to 4 bits": lambda p: p & 0xF0 | 0x08,
    "a slight blur": lambda p: np.asarray(Image.fromarray(p).filter(ImageFilter.GaussianBlur(0.5))),
    "JPEG at quality 90": through_jpeg,
    "alpha of 254": lambda p: np.dstack([p, np.full(p.shape[:2], 254, np.uint8)]),
}
FAULTS = [*SCENE_FAULTS, "another wind phase", *PIXEL_FAULTS]
# As listed in docs/regression.md.
PERCEPTUAL_MAY_MISS = {
    "sun moved 1 degree",
    "grass 2% taller",
    "another wind phase",
    "a 6x6 patch 10 levels off",
    "a line of 12 pixels",
    "a black last row",
    "a tint of 2 levels",
    "noise of 3 levels",
    "a slight blur",
    "JPEG at quality 90",
}


def render(changes, frames=(FRAME,)):
    with Renderer(SCENE.with_values(changes), "cpu") as renderer:
        return [frame.rgb for frame in renderer.frames(frames)]


@pytest.fixture(scope="module")
def clip():
    return render({}, range(FRAME, FRAME + 3))


def with_fault(name, clip):
    if name in SCENE_FAULTS:
        return render(SCENE_FAULTS[name])[0]
    return PIXEL_FAULTS[name](clip[0]) if name in PIXEL_FAULTS else clip[1]


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_fails(clip, name):
    faulty = with_fault(name, clip)
    assert not compare(faulty, clip[0], DEFAULT)
    assert name in PERCEPTUAL_MAY_MISS or not compare(faulty, clip[0], PERCEPTUAL)


@pytest.mark.parametrize("order", [(0, 2), (0, 0, 2), (0, 2, 1)], ids=["drop", "repeat", "swap"])
def test_a_fault_in_the_order_of_frames_fails(clip, tmp_path, order):
    for folder in ("expected", "actual"):
        (tmp_path / folder).mkdir()
    for number, pixels in enumerate(clip):
        Image.fromarray(pixels).save(tmp_path / f"expected/{number}.png")
    for number, source in enumerate(order):
        shutil.copy(tmp_path / f"expected/{source}.png", tmp_path / f"actual/{number}.png")
    assert "1.png" in compare_files(tmp_path / "actual", tmp_path / "expected").failures


def test_other_rounding_passes(clip):
    """A few units in the last place of every projected corner, which flips some samples."""
    (nudged,) = render({"camera.fov": 50 * (1 + 1e-6)})
    assert (nudged != clip[0]).any()
    assert compare(nudged, clip[0]).reasons == ()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names an x86 instruction set")
def test_an_older_processor_passes(clip):
    """With SSE4.1 alone the driver has half the lanes, and no half-float instructions."""
    older = {"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1", "LP_NATIVE_VECTOR_WIDTH": "128"}
    layers, device = render_in_another_process(SCENE, FRAME, **older)
    assert "128 bits" in device
    assert compare(layers["rgb"], clip[0]).reasons == ()
