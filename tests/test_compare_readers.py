"""Images and videos decode to the values that were stored, and damaged ones are refused."""

from fractions import Fraction

import numpy as np
import pytest
from compare_support import png_bytes, save, save_exr, save_video, texture
from PIL import Image

from offline_render.output.picture import Picture, UnreadableError
from offline_render.output.read_image import read_image
from offline_render.output.read_video import frame_rate, video_frames


def assert_holds(picture, pixels):
    np.testing.assert_equal(dict(picture.channels), dict(Picture.from_array(pixels).channels))
    assert picture.channels["R"].dtype == pixels.dtype


def random_pixels(dtype, channels):
    return np.random.default_rng(1).integers(0, np.iinfo(dtype).max, (6, 8, channels), dtype)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_png_keeps_every_bit(tmp_path, dtype, channels):
    pixels = random_pixels(dtype, channels)
    (tmp_path / "a.png").write_bytes(png_bytes(pixels, (b"tEXt", b"Driver\0Mesa")))
    assert_holds(read_image(tmp_path / "a.png"), pixels)
    assert read_image(tmp_path / "a.png").text == {"Driver": "Mesa"}


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_transparent_colour_becomes_alpha(tmp_path, dtype):
    pixels = random_pixels(dtype, 3)
    (tmp_path / "a.png").write_bytes(
        png_bytes(pixels, (b"tRNS", pixels[2, 3].astype(">u2").tobytes()))
    )
    alpha = read_image(tmp_path / "a.png").channels["A"]
    assert np.argwhere(alpha != np.iinfo(dtype).max).tolist() == [[2, 3]]


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_a_palette_gives_its_colours(tmp_path, bits):
    image = Image.fromarray(texture()).quantize(2**bits)
    image.save(tmp_path / "a.png", bits=bits)
    assert_holds(read_image(tmp_path / "a.png"), np.asarray(image.convert("RGB")))


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_a_jpeg_is_known_by_its_content(tmp_path, mode):
    image = Image.new("RGB", (16, 16), (200, 100, 50)).convert(mode)
    image.save(tmp_path / "a.png", "JPEG")
    channels = read_image(tmp_path / "a.png").channels
    found = [channel[8, 8] for channel in channels.values()]
    np.testing.assert_allclose(found, image.convert("RGB").getpixel((8, 8)), atol=2)


def test_an_exr_gives_every_channel_of_every_part(tmp_path):
    half, depth = np.full((4, 6), 0.25, np.float16), np.full((4, 6), np.inf, np.float32)
    path = save_exr(tmp_path / "a.exr", main={"R": half, "normal.X": -half}, far={"Z": depth})
    expected = {"R": half, "normal.X": -half, "far.Z": depth}
    np.testing.assert_equal(dict(read_image(path).channels), expected)


def whole_file(folder, kind):
    if kind != "exr":
        return save(folder / f"a.{kind}", texture())
    plane = np.float32(texture()[..., 0])
    return save_exr(folder / "a.exr", first={"R": plane}, second={"Z": plane})


DAMAGE = {
    "empty": lambda data: b"",
    "header only": lambda data: data[:30],
    "half": lambda data: data[: len(data) // 2],
    "end cut off": lambda data: data[:-9],
    "hole": lambda data: data[:-400] + bytes(300) + data[-100:],
    "text": lambda data: b"version https://git-lfs.github.com/spec/v1",
}


@pytest.mark.parametrize("kind", ["png", "jpg", "exr"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_image_is_refused(tmp_path, kind, damage):
    path = whole_file(tmp_path, kind)
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    with pytest.raises(UnreadableError, match=path.name):
        read_image(path)


def test_a_png_with_sound_checksums_and_too_few_rows_is_refused(tmp_path):
    (tmp_path / "a.png").write_bytes(png_bytes(texture(), rows=20))
    with pytest.raises(UnreadableError, match="incomplete"):
        read_image(tmp_path / "a.png")


def test_an_animation_does_not_pass_for_its_first_frame(tmp_path):
    more = [Image.fromarray(texture(1))]
    path = save(tmp_path / "a.png", texture(), save_all=True, append_images=more)
    with pytest.raises(UnreadableError, match="animated"):
        read_image(path)
    assert len(list(video_frames(path))) == 2


@pytest.mark.parametrize(("dtype", "channels"), [(np.uint8, 3), (np.uint8, 4), (np.uint16, 3)])
def test_a_lossless_video_gives_back_its_frames(tmp_path, monkeypatch, dtype, channels):
    monkeypatch.chdir(tmp_path)
    frames = [random_pixels(dtype, channels) // n for n in (1, 2, 3)]
    path = save_video(tmp_path / "-take:1 %d.mkv", frames, fps="30000/1001").relative_to(tmp_path)
    for picture, pixels in zip(video_frames(path), frames, strict=True):
        assert_holds(picture, pixels)
    assert frame_rate(path) == Fraction(30000, 1001)


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
@pytest.mark.parametrize("damage", ["empty", "half", "text"])
def test_a_damaged_video_is_refused(tmp_path, suffix, damage):
    frames = [texture(seed) for seed in range(12)]
    path = save_video(tmp_path / f"a.{suffix}", frames, "-c:v", "libx264", "-movflags", "faststart")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    with pytest.raises(UnreadableError, match="damaged"):
        list(video_frames(path))
