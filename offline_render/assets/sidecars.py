"""The small text files that lie beside a DEM: its projection and its world file."""

from pathlib import Path

from offline_render.assets.raster import MapError


def sidecars_of(path: Path) -> list[Path]:
    """The files beside `path` that may bear on how it is read."""
    return [file for file in (_projection_file(path), _world_file(path)) if file]


def read_projection(path: Path) -> str | None:
    """The text of the .prj file beside `path`."""
    sidecar = _projection_file(path)
    return _text(sidecar) if sidecar else None


def read_world_file(path: Path) -> tuple[float, ...] | None:
    """The affine transform in the world file beside `path`, in rasterio's order."""
    sidecar = _world_file(path)
    if sidecar is None:
        return None
    try:
        a, d, b, e, x, y = map(float, _text(sidecar).split())
    except ValueError:
        raise MapError(f"its world file {sidecar.name} must hold six numbers, like 30.0") from None
    return a, b, x - (a + b) / 2, d, e, y - (d + e) / 2  # it gives the first cell's centre


def _projection_file(path: Path) -> Path | None:
    return _find(path, ".prj")


def _world_file(path: Path) -> Path | None:
    return _find(path, f"{path.suffix[:2]}{path.suffix[-1:]}w", f"{path.suffix}w", ".wld")


def _find(path: Path, *suffixes: str) -> Path | None:
    names = (path.stem + case(suffix) for suffix in suffixes for case in (str.lower, str.upper))
    return next((file for name in names if (file := path.with_name(name)).is_file()), None)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace").strip()
