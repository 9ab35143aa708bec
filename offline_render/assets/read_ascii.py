"""Reads ESRI ASCII grids.

GDAL's reader takes a word that is no number for 0 and ignores surplus values, so a damaged grid
would pass as land.
"""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import numpy as np

from offline_render.assets.raster import Grid, MapError, Placement, Raster, window_of
from offline_render.assets.sidecars import read_projection
from offline_render.scene import Terrain

HEADER_KEYS = (
    *("ncols", "nrows", "cellsize", "dx", "dy", "nodata_value"),
    *("xllcorner", "yllcorner", "xllcenter", "yllcenter"),
)
_HEADER_WITH_COMMA = re.compile(r"\s*([xy]ll\w+|cellsize)\s+-?\d+,\d+\s*$", re.IGNORECASE)

_Lines: TypeAlias = Iterator[tuple[int, list[str]]]


def read_ascii(path: Path, terrain: Terrain) -> Raster:
    """The raster in a .asc file."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header, lines = _read_header(_split(file))
        rows, columns = _count(header, "nrows"), _count(header, "ncols")
        window = window_of(terrain, rows, columns)
        if 2 * rows * columns > path.stat().st_size:
            raise MapError(
                f"it is incomplete: too short for its header's {columns} x {rows} values"
            )
        values = _read_values(lines, rows, columns)

    dx, dy = (_cell_size(header, name) for name in ("dx", "dy"))
    west = header.get("xllcorner", header.get("xllcenter", dx / 2) - dx / 2)
    south = header.get("yllcorner", header.get("yllcenter", dy / 2) - dy / 2)
    placement = Placement((west, south + rows * dy), (dx, -dy), read_projection(path))
    return Raster([values[window]], window, no_data=header.get("nodata_value"), placement=placement)


def _split(file: Iterable[str]) -> _Lines:
    """The number and words of each line that has any.

    ArcGIS writes decimal commas in some locales. Among the values a comma might also group
    thousands, so it is taken for a point only once the header has shown one.
    """
    decimal_comma = False
    for number, line in enumerate(file, 1):
        decimal_comma = decimal_comma or bool(_HEADER_WITH_COMMA.match(line))
        if words := (line.replace(",", ".") if decimal_comma else line).split():
            yield number, words


def _read_header(lines: _Lines) -> tuple[dict[str, float], _Lines]:
    """The header, and the lines that follow it."""
    header: dict[str, float] = {}
    for number, words in lines:
        name = words[0].lower()
        if name not in HEADER_KEYS:
            return header, chain([(number, words)], lines)
        if len(words) != 2 or name in header:
            raise MapError(f"line {number}: {words[0]} must come once, with one number after it")
        header[name] = _numbers(number, words[1:])[0]
    return header, lines


def _count(header: dict[str, float], name: str) -> int:
    count = header.get(name, 0.0)
    if count < 1 or not count.is_integer():
        raise MapError(f"its header needs {name}, a positive whole number")
    return int(count)


def _cell_size(header: dict[str, float], name: str) -> float:
    size = header.get(name, header.get("cellsize", 0.0))
    if not 0 < size < math.inf:
        raise MapError("its header needs cellsize, a positive number")
    return size


def _read_values(lines: _Lines, rows: int, columns: int) -> Grid:
    """Rows may be wrapped anywhere, so only the total is checked."""
    values = np.empty(rows * columns, np.float32)
    count = 0
    for number, words in lines:
        if count + len(words) <= values.size:
            with np.errstate(over="ignore"):  # float64's lowest value is a common mark of no data
                values[count : count + len(words)] = _numbers(number, words)
        count += len(words)
    if count != values.size:
        raise MapError(
            f"it holds {count} values, but its header promises {columns} x {rows} = {values.size}"
        )
    return values.reshape(rows, columns)


def _numbers(line_number: int, words: list[str]) -> list[float]:
    try:
        return list(map(float, words))
    except ValueError as error:
        word = str(error).partition(": ")[2][:40]
        raise MapError(
            f"line {line_number}: {word} is not a number. Write numbers like 12.5, between spaces"
        ) from None
