"""Each format gives the heights of its clean twin; what is broken or ambiguous is refused."""

import re

import numpy as np
import pytest
from heightmap_files import (
    hills,
    levels,
    load,
    north_up,
    write_ascii,
    write_exr,
    write_image,
    write_raw,
)

from offline_render.errors import InputError

LAND = hills()
SQUARE = hills(40, 40)
METRES = (1000 + 800 * LAND).astype(np.float32)
UTM = {"crs": "EPSG:32610", "transform": north_up(500_000, 4_000_000, 10)}


def refused(path, message, **keys):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        load(path, **keys)
    assert path.name in str(caught.value)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("layout", ["g", "ga", "ggg", "ggga", "g00"])
def test_images_of_every_colour_type(tmp_path, suffix, dtype, layout):
    grey = levels(LAND, dtype)
    bands = {"g": grey, "a": levels(np.ones_like(LAND), dtype), "0": 0 * grey}
    options = {"alpha": "yes"} if suffix == ".tif" and "a" in layout else {}
    if suffix == ".tif" and len(layout) > 2:
        options["photometric"] = "rgb"
    field = load(write_image(tmp_path / f"a{suffix}", *map(bands.get, layout), **options))
    twin = load(write_raw(tmp_path / "twin.raw", grey), raw_size=[47, 33])
    assert field.heights.dtype == np.float32
    np.testing.assert_array_equal(field.heights, twin.heights)
    np.testing.assert_allclose(field.heights, 400 * LAND, atol=400 / np.iinfo(dtype).max)
    assert field.size == pytest.approx((8000, 8000 * 32 / 46))


def test_a_palette_gives_its_colours_and_not_its_indices(tmp_path):
    grey = levels(LAND, np.uint8)
    palette = {255 - level: (level, level, level, 255) for level in range(256)}
    field = load(write_image(tmp_path / "a.png", 255 - grey, palette=palette))
    np.testing.assert_array_equal(
        field.heights, load(write_image(tmp_path / "b.png", grey)).heights
    )


def test_white_is_the_top_of_the_range_at_any_bit_depth(tmp_path):
    path = write_image(tmp_path / "a.png", np.rint(15 * LAND).astype(np.uint8), nbits=4)
    assert load(path, height_range=[-10, 50]).height_range == pytest.approx((-10, 50), abs=1)


def test_an_image_is_not_stretched_to_fill_the_range(tmp_path):
    path = write_image(tmp_path / "a.png", levels(0.25 + LAND / 2, np.uint16))
    assert load(path, height_range=[0, 100]).height_range == pytest.approx((25, 75), abs=0.01)


def test_a_coloured_picture_gives_its_brightness_and_says_so(tmp_path, caplog):
    caplog.set_level("INFO")
    bands = [levels(band, np.uint16) for band in (LAND, 1 - LAND, LAND)]
    heights = load(write_image(tmp_path / "a.png", *bands), height_range=[0, 1]).heights
    np.testing.assert_allclose(heights, 0.2848 * LAND + 0.7152 * (1 - LAND), atol=1e-4)
    assert "brightness" in caplog.text


@pytest.mark.parametrize(
    ("encoding", "zero", "step"), [("terrain-rgb", -10_000, 0.1), ("terrarium", -32_768, 1 / 256)]
)
def test_encoded_tiles_are_decoded_only_when_the_scene_says_so(tmp_path, encoding, zero, step):
    code = np.rint((METRES.astype(float) - zero) / step).astype(int)
    path = write_image(tmp_path / "a.png", *((code >> n).astype(np.uint8) for n in (16, 8, 0)))
    np.testing.assert_allclose(load(path, encoding=encoding).heights, METRES, atol=0.55 * step)
    refused(path, f'terrain.encoding = "{encoding}"')
    assert load(path, encoding="brightness").height_range[1] < 400


WRITERS_OF_METRES = {
    "plain.tif": write_image,
    "predictor.tif": lambda path, h: write_image(path, h, compress="lzw", predictor=2, **UTM),
    "double.tiff": lambda path, h: write_image(path, h.astype(float), tiled=True, bigtiff="yes"),
    "motorola.tif": lambda path, h: write_image(path, h, endianness="big"),
    "misnamed.dem": lambda path, h: write_image(path, h, **UTM),
    "a b#c?d!e%20[é].tif": write_image,
    "grid.asc": write_ascii,
    "grid.txt": write_ascii,
    "y.exr": lambda path, h: write_exr(path, Y=h),
    "named.exr": lambda path, h: write_exr(path, height=h),
    "rgba.exr": lambda path, h: write_exr(path, R=h, G=h, B=h, A=np.ones_like(h)),
    "floats.r32": write_raw,
    "FLOATS.RAW": write_raw,
}


@pytest.mark.parametrize("name", WRITERS_OF_METRES)
def test_float_formats_are_exact_and_keep_a_5_cm_step_at_3000_m(tmp_path, name):
    heights = (2000 + 1000 * SQUARE).astype(np.float32)
    heights[5, 5:7] = 3000, 3000.05
    field = load(WRITERS_OF_METRES[name](tmp_path / name, heights))
    np.testing.assert_array_equal(field.heights, heights)
    assert field.heights[5, 6] - field.heights[5, 5] == pytest.approx(0.05, abs=3e-4)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_floats_from_0_to_1_are_an_image(tmp_path, dtype):
    field = load(write_exr(tmp_path / "a.exr", Y=(LAND / 2).astype(dtype)), height_range=[100, 300])
    np.testing.assert_allclose(field.heights, 100 + 100 * LAND, atol=0.05)


@pytest.mark.parametrize(
    ("name", "dtype", "keys"),
    [
        ("a.raw", "u1", {}),
        ("a.raw", "<u2", {}),
        ("a.r16", "<u2", {}),
        ("a.r16", ">u2", {"raw_format": "u16be"}),
        ("a.bin", "<u2", {"raw_format": "u16"}),
    ],
)
def test_headerless_images(tmp_path, name, dtype, keys):
    field = load(write_raw(tmp_path / name, levels(SQUARE, dtype)), **keys)
    np.testing.assert_allclose(field.heights, 400 * SQUARE, atol=400 / np.iinfo(dtype).max)


def test_an_ascii_grid_may_be_spelt_and_wrapped_freely(tmp_path):
    text = "\ufeffNCOLS\t3\r\n NROWS 2\r\nXLLCENTER 5\r\nYLLCENTER 5\r\nDX 2\r\nDY 3\r\n\r\n1 2\r\n"
    (tmp_path / "a.asc").write_text(text + "3.5e0 +4\t5 6\r\n\r\n", "utf-8")
    field = load(tmp_path / "a.asc")
    assert (field.heights.tolist(), field.size) == ([[1, 2, 3.5], [4, 5, 6]], (4, 3))


def test_a_decimal_comma_in_the_header_settles_those_among_the_values(tmp_path):
    (tmp_path / "a.asc").write_text("ncols 2\nnrows 2\ncellsize 2,5\n1,250 2\n3 4,5\n")
    field = load(tmp_path / "a.asc")
    assert (field.heights.tolist(), field.size) == ([[1.25, 2], [3, 4.5]], (2.5, 2.5))


@pytest.mark.parametrize("name", ["plain.tif", "grid.asc", "y.exr", "floats.r32"])
def test_a_crop_is_left_top_width_height(tmp_path, name):
    heights = (100 * SQUARE).astype(np.float32)
    path = WRITERS_OF_METRES[name](tmp_path / name, heights)
    np.testing.assert_array_equal(load(path, crop=[3, 5, 20, 10]).heights, heights[5:15, 3:23])
    refused(path, "which has 40 x 40 samples", crop=[30, 0, 11, 2])


@pytest.mark.parametrize("name", ["a.png", "plain.tif", "predictor.tif", "grid.asc", "y.exr"])
@pytest.mark.parametrize("kept", [0.01, 0.6, 0.9])
def test_a_truncated_file_is_refused(tmp_path, capfd, name, kept):
    samples = levels(LAND, np.uint8) if name == "a.png" else METRES
    path = WRITERS_OF_METRES.get(name, write_image)(tmp_path / name, samples)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    refused(path, "header" if name == "grid.asc" else "incomplete")
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", b"", "empty"),
        ("a.png", b"<html>", "it is no PNG"),
        ("a.tif", b'<VRTDataset rasterXSize="2" rasterYSize="2"/>', "it is no PNG"),
        ("N44W072.hgt.zip", b"PK\x03\x04", "Unpack it"),
        ("a.r16", b"version https://git-lfs.github.com/spec/v1\noid sha", "git lfs pull"),
        ("N44W072.hgt", bytes(1000), "incomplete"),
        ("tile.hgt", bytes(1000), "in its name"),
        ("a.raw", bytes(1001), "terrain.raw_size"),
        ("a.raw", bytes(64), 'fits both "u8" and "f32"'),
        ("a.r16", levels(SQUARE, ">u2").tobytes(), 'terrain.raw_format = "u16be"'),
        ("a.r32", (900 * SQUARE).astype(">f4").tobytes(), 'terrain.raw_format = "f32be"'),
        ("a.r32", bytes(4), "at least 2 x 2"),
        ("a.asc", b"ncols 2\nnrows 2\ncellsize 1\n1 2\n3 4,5", "line 5: '4,5' is not a number"),
        ("a.asc", b"ncols 2\nnrows 2\ncellsize 1\n1 2\n3 4 5", "holds 5 values"),
        ("a.asc", b"ncols 2\nnrows 2\n1 2\n3 4", "needs cellsize"),
        ("a.asc", b"ncols 99999\nnrows 2\ncellsize 1\n", "terrain.crop"),
        ("a.asc", b"1 2\n3 4", "must begin with its header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    refused(tmp_path / name, message)


def test_unclear_bands_are_refused(tmp_path):
    refused(write_image(tmp_path / "a.tif", METRES, METRES), "2 bands")
    refused(write_exr(tmp_path / "a.exr", U=METRES, V=METRES), "channels (U, V)")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"encoding": "terrarium"}, "needs an 8-bit colour image"),
        ({"raw_format": "u8"}, "it has a header"),
        ({"cell_unit": "foot"}, "no cell size"),
    ],
)
def test_a_key_that_does_not_fit_the_file_is_refused(tmp_path, keys, message):
    refused(write_image(tmp_path / "a.png", levels(LAND, np.uint16)), message, **keys)


def test_gdal_opens_no_file_beside_the_heightmap(tmp_path):
    path = tmp_path / "a.tif"
    hiding_half = (255 * (LAND > 0.5)).astype(np.uint8)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GDAL_TIFF_INTERNAL_MASK", "NO")
        write_image(path, METRES, mask=hiding_half)
    assert (tmp_path / "a.tif.msk").exists()
    assert load(path).filled == 0
