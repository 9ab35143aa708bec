"""Converts a DEM's cells and heights to metres on the ground."""

import logging
import math
import re

from offline_render.assets.raster import MapError, Placement, Raster
from offline_render.scene import Terrain

_log = logging.getLogger(__name__)

FOOT_M = 0.3048
SURVEY_FOOT_M = 1200 / 3937
UNITS_M = {
    r"m|met(er|re)s?": 1.0,
    r"ft|f(oo|ee)t|international f(oo|ee)t": FOOT_M,
    r"us survey f(oo|ee)t|us-ft|ftus|foot_us": SURVEY_FOOT_M,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
    r"km|kilomet(er|re)s?": 1000.0,
}
WGS84_RADIUS_M, WGS84_FLATTENING = 6378137.0, 1 / 298.257223563

# UTM and national grids are true to within this, and their nominal cell size is what users expect.
NEGLIGIBLE_DISTORTION = 0.005
# With no coordinate system, cells up to 30 arc seconds are degrees and from half a unit metres.
MAX_CELL_DEGREES, MIN_CELL_M = 0.0084, 0.5


def cell_size_m(placement: Placement, window: tuple[slice, slice], terrain: Terrain) -> list[float]:
    """The ground distance between columns and between rows, in the middle of `window`."""
    (west, north), (dx, dy), crs = placement.corner, placement.cell, placement.crs or ""
    rows, columns = window
    x = west + dx * (columns.start + columns.stop) / 2
    y = north + dy * (rows.start + rows.stop) / 2

    unit = terrain.cell_unit or _arc_info_unit(crs)
    if unit is None and placement.crs is not None:
        return _measure(crs, x, y, dx, dy)
    unit = unit or _guess_unit(placement, x, y)
    if unit == "degree":
        return _degrees_to_metres(y, dx, dy, WGS84_RADIUS_M, WGS84_FLATTENING)
    return [abs(step) * _unit_m(unit, "terrain.cell_unit") for step in (dx, dy)]


def height_unit_m(raster: Raster, terrain: Terrain) -> float:
    """The metres in one unit of a DEM's heights."""
    crs = (raster.placement and raster.placement.crs) or ""
    stated = terrain.height_unit or raster.unit or _arc_info_value(crs, "Zunits")
    if stated and stated.lower() not in ("no", "unknown", "none"):
        return _unit_m(stated, "terrain.height_unit")
    if vertical := re.search(r'VERT_?CR?S\[.*?UNIT\["[^"]*",\s*(\d+\.?\d*)', crs, re.DOTALL):
        return float(vertical[1])

    units = re.findall(r'UNIT\["([^"]*)"', crs) or [_arc_info_unit(crs) or ""]
    if re.search("f(oo|ee)t", terrain.cell_unit or units[-1], re.IGNORECASE):
        _log.info(
            "The heightmap's cells are in feet, so its heights are taken as feet too. "
            'Set terrain.height_unit = "metre" if they are not.'
        )
        return FOOT_M
    return 1.0


def _unit_m(name: str, key: str) -> float:
    for pattern, metres in UNITS_M.items():
        if re.fullmatch(pattern, name.strip(), re.IGNORECASE):
            return metres
    raise MapError(f'its unit "{name}" is no known length. Set {key}')


def _arc_info_value(projection: str, name: str) -> str | None:
    """A value from a .prj file of the older form, which has a name and a value on each line."""
    match = re.search(rf"^{name}\s+(\w+)", projection, re.IGNORECASE | re.MULTILINE)
    return match[1].lower() if match else None


def _arc_info_unit(projection: str) -> str | None:
    unit = _arc_info_value(projection, "Units")
    return "degree" if unit == "dd" else unit


def _guess_unit(placement: Placement, x: float, y: float) -> str:
    """The unit of a DEM that names none, from its cell size and a point (x, y) within it."""
    cell = max(map(abs, placement.cell))
    if cell >= MIN_CELL_M or abs(x) > 360 or abs(y) > 90:
        return "metre"
    if cell > MAX_CELL_DEGREES:
        raise MapError(
            f"it has no coordinate system, and cells of {cell:g} could be degrees or metres. "
            'Set terrain.cell_unit = "degree" or "metre"'
        )
    _log.info(
        "The heightmap has no coordinate system; its cells of %g are taken as degrees. "
        "Set terrain.cell_unit if they are not.",
        cell,
    )
    return "degree"


def _degrees_to_metres(
    latitude: float, dx: float, dy: float, radius_m: float, flattening: float
) -> list[float]:
    """Steps in longitude and latitude, by the ellipsoid's radii of curvature (Snyder 1987)."""
    if abs(latitude) >= 90:
        raise MapError(
            f"its cells are said to be degrees, but it lies at latitude {latitude:g}. "
            "Set terrain.cell_unit or terrain.size"
        )
    eccentricity2 = flattening * (2 - flattening)
    w2 = 1 - eccentricity2 * math.sin(math.radians(latitude)) ** 2
    parallel_m = radius_m * math.cos(math.radians(latitude)) / math.sqrt(w2)
    meridian_m = radius_m * (1 - eccentricity2) / w2**1.5
    return [parallel_m * math.radians(abs(dx)), meridian_m * math.radians(abs(dy))]


def _measure(wkt: str, x: float, y: float, dx: float, dy: float) -> list[float]:
    """The ground lengths of the steps dx and dy at (x, y) in a coordinate system."""
    import rasterio
    from rasterio._err import CPLE_BaseError
    from rasterio.crs import CRS
    from rasterio.warp import transform

    try:
        with rasterio.Env():
            crs = CRS.from_wkt(wkt)
            nominal = [abs(step) * crs.units_factor[1] for step in (dx, dy)]
            spheroid = re.search(r'SPHEROID\["[^"]*",([^,]+),([^,\]]+)', crs.to_wkt())
            if spheroid is None:  # a local grid
                return nominal
            radius_m, inverse_flattening = map(float, spheroid.groups())
            flattening = 1 / inverse_flattening if inverse_flattening else 0.0
            centred = CRS.from_dict(proj="geocent", a=radius_m, f=flattening)
            if crs.is_geographic:
                degrees = (math.degrees(angle * crs.units_factor[1]) for angle in (y, dx, dy))
                latitude, east, north = degrees
                return _degrees_to_metres(latitude, east, north, radius_m, flattening)
            axes = transform(crs, centred, [x, x + dx, x], [y, y, y + dy], [0.0] * 3)
    except (ValueError, CPLE_BaseError) as error:
        raise MapError(
            f"its coordinate system cannot be used ({error}). "
            "Repair it or its .prj file, or set terrain.cell_unit or terrain.size"
        ) from None
    middle, *neighbours = zip(*axes, strict=True)
    true = [math.dist(middle, neighbour) for neighbour in neighbours]
    pairs = zip(true, nominal, strict=True)
    return nominal if all(math.isclose(*p, rel_tol=NEGLIGIBLE_DISTORTION) for p in pairs) else true
