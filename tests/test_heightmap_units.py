"""A DEM's true size on the ground, and its heights in metres."""

import numpy as np
import pytest
import rasterio
from heightmap_files import hills, load, north_up, write_ascii, write_image, write_raw
from rasterio.crs import CRS

from offline_render.errors import InputError

HEIGHTS = (1000 + 500 * hills(11, 21)).astype(np.float32)

# The lengths of a degree of longitude and of latitude on WGS 84.
DEGREE_AT_45_M = (78_847, 111_132)
DEGREE_AT_60_M = (55_800, 111_412)
MERCATOR_Y_AT_60 = 8_399_738
SURVEY_FOOT_M = 0.3048006


def dem(tmp_path, crs, west, north, cell, heights=HEIGHTS, **options):
    transform = north_up(west, north, cell)
    return write_image(tmp_path / "dem.tif", heights, crs=crs, transform=transform, **options)


def cells(field):
    return field.size[0] / 20, field.size[1] / 10


@pytest.mark.parametrize(
    ("crs", "west", "north", "cell", "expected"),
    [
        ("EPSG:32610", 500_000, 4_000_000, 30, (30, 30)),
        ("EPSG:4326", 10, 60.0055, 0.001, np.multiply(DEGREE_AT_60_M, 0.001)),
        ("EPSG:4326", 170, -44.9945, 0.001, np.multiply(DEGREE_AT_45_M, 0.001)),
        (
            "EPSG:3857",
            0,
            MERCATOR_Y_AT_60 + 55,
            10,
            np.divide(DEGREE_AT_60_M, (11_131.9, 22_263.9)),
        ),
        ("EPSG:2227", 6e6, 2e6, 10, (3.048, 3.048)),
        ("+proj=longlat +R=3396190", 0, 60.0055, 0.001, (29.637, 59.275)),
        ("+proj=eqc +R=3396190", 0, 3_556_482 + 55, 10, (5, 10)),
        ('LOCAL_CS["site",UNIT["metre",1]]', 0, 0, 0.05, (0.05, 0.05)),
        (None, 500_000, 4_000_000, 0.05, (0.05, 0.05)),
    ],
)
def test_cells_are_measured_on_the_ground(tmp_path, crs, west, north, cell, expected):
    assert cells(load(dem(tmp_path, crs, west, north, cell))) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("crs", "attributes", "keys", "unit_m"),
    [
        ("EPSG:32610", {}, {}, 1),
        ("EPSG:32610", {"units": "ft"}, {}, 0.3048),
        ("EPSG:32610", {}, {"height_unit": "foot"}, 0.3048),
        ("EPSG:32610", {}, {"exaggeration": 2.5}, 2.5),
        ("EPSG:26910+6360", {}, {}, SURVEY_FOOT_M),
        ("EPSG:2227", {}, {}, 0.3048),
        ("EPSG:2227", {}, {"height_unit": "metre"}, 1),
        ("EPSG:2227+5703", {}, {}, 1),
    ],
)
def test_heights_become_metres(tmp_path, crs, attributes, keys, unit_m):
    field = load(dem(tmp_path, crs, 500_000, 2e6, 10, attributes=attributes), **keys)
    np.testing.assert_allclose(field.heights, HEIGHTS * unit_m, rtol=5e-7)


def test_assuming_feet_is_said(tmp_path, caplog):
    caplog.set_level("INFO")
    load(dem(tmp_path, "EPSG:2227", 6e6, 2e6, 10))
    assert "terrain.height_unit" in caplog.text


def test_integers_in_a_dem_are_heights_under_its_scale_and_offset(tmp_path):
    stored = np.rint(HEIGHTS).astype(np.uint16)
    np.testing.assert_array_equal(
        load(dem(tmp_path, "EPSG:32610", 5e5, 0, 9, stored)).heights, stored
    )
    path = dem(tmp_path, "EPSG:32610", 5e5, 0, 9, stored, attributes={"scales": 0.1, "offsets": -7})
    np.testing.assert_allclose(load(path).heights, stored * 0.1 - 7, rtol=1e-6)


def test_the_scene_overrides_size_and_range_and_a_crop_shrinks_the_ground(tmp_path):
    path = dem(tmp_path, "EPSG:32610", 500_000, 4_000_000, 30)
    field = load(path, size=[5, 7], height_range=[10, 20], exaggeration=2)
    assert (field.size, field.height_range) == ((5, 7), pytest.approx((20, 40)))
    assert load(path, crop=[2, 3, 11, 5]).size == (300, 120)


def test_a_crop_is_measured_at_its_own_latitude(tmp_path):
    field = load(dem(tmp_path, "EPSG:4326", 0, 61.5, 1), crop=[0, 0, 2, 3])
    assert field.size == pytest.approx(np.multiply(DEGREE_AT_60_M, (1, 2)), rel=1e-4)


def test_a_south_up_dem_is_turned_and_a_rotated_one_refused(tmp_path):
    path = write_image(tmp_path / "a.tif", HEIGHTS[::-1], transform=rasterio.Affine.scale(10, 10))
    np.testing.assert_array_equal(load(path).heights, HEIGHTS)
    path = write_image(tmp_path / "b.tif", HEIGHTS, transform=rasterio.Affine.rotation(30))
    with pytest.raises(InputError, match="rotated"):
        load(path)


@pytest.mark.parametrize("name", ["N44W072.hgt", "s46e010.SRTMGL3.HGT"])
def test_an_srtm_tile_is_placed_by_its_name(tmp_path, name):
    heights = np.rint(2000 * hills(1201, 1201) - 50).astype(">i2")
    field = load(write_raw(tmp_path / name, heights))
    np.testing.assert_array_equal(field.heights, heights)
    assert field.size == pytest.approx(DEGREE_AT_45_M, rel=0.01)


def test_with_no_coordinate_system_tiny_cells_are_degrees_and_small_ones_ambiguous(tmp_path):
    path = write_ascii(tmp_path / "a.asc", HEIGHTS, "xllcorner 8\nyllcorner 60\ncellsize 0.001")
    assert cells(load(path)) == pytest.approx(np.multiply(DEGREE_AT_60_M, 0.001), rel=1e-3)
    path = write_ascii(tmp_path / "a.asc", HEIGHTS, "xllcorner 8\nyllcorner 59.45\ncellsize 0.1")
    with pytest.raises(InputError, match="could be degrees or metres"):
        load(path)
    assert load(path, cell_unit="metre").size == pytest.approx((2, 1))
    degrees = cells(load(path, cell_unit="degree"))
    assert degrees == pytest.approx(np.multiply(DEGREE_AT_60_M, 0.1), rel=1e-4)


@pytest.mark.parametrize(
    ("projection", "cell_m", "unit_m"),
    [
        (CRS.from_epsg(2227).to_wkt(version="WKT1_ESRI"), 10 * SURVEY_FOOT_M, 0.3048),
        (CRS.from_epsg(2227).to_wkt(version="WKT2_2019"), 10 * SURVEY_FOOT_M, 0.3048),
        (CRS.from_string("EPSG:26910+6360").to_wkt(version="WKT2_2019"), 10, SURVEY_FOOT_M),
        ("Projection UTM\nZone 10\nZunits FEET\nUnits METERS\n", 10, 0.3048),
        ("Projection STATEPLANE\nZunits NO\nUnits FEET\n", 3.048, 0.3048),
    ],
    ids=["esri", "wkt2", "compound", "arc-info", "arc-info-feet"],
)
def test_a_prj_file_gives_the_units(tmp_path, projection, cell_m, unit_m):
    path = write_ascii(tmp_path / "a.asc", HEIGHTS, "xllcorner 5e5\nyllcorner 2e6\ncellsize 10")
    (tmp_path / "a.prj").write_text(projection, "utf-8")
    field = load(path)
    assert cells(field) == pytest.approx((cell_m, cell_m))
    np.testing.assert_allclose(field.heights, HEIGHTS * unit_m, rtol=5e-7)


@pytest.mark.parametrize("projection", ["PROJCS[oops", "+proj=merc", ""])
def test_a_broken_prj_file_is_not_ignored(tmp_path, projection):
    path = write_ascii(tmp_path / "a.asc", HEIGHTS)
    (tmp_path / "a.prj").write_text(projection)
    with pytest.raises(InputError, match="coordinate system cannot be used"):
        load(path)
    assert load(path, cell_unit="metre").size == (200, 100)


def test_a_size_beyond_the_world_is_refused(tmp_path):
    with pytest.raises(InputError, match="would measure"):
        load(write_ascii(tmp_path / "a.asc", HEIGHTS, "cellsize 1e9"))


def test_a_world_file_places_a_plain_tiff(tmp_path):
    path = write_image(tmp_path / "a.tif", HEIGHTS)
    (tmp_path / "a.tfw").write_text("5\n0\n0\n-7\n500000\n4000000\n")
    assert load(path).size == (100, 70)
