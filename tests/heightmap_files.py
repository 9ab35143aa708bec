"""Writes heightmaps for the tests to read."""

import warnings

import numpy as np
import OpenEXR
import rasterio
from rasterio.errors import NotGeoreferencedWarning

from offline_render.assets.heightmap import load_heightfield
from offline_render.scene import Scene


def load(path, **keys):
    return load_heightfield(Scene.from_dict({"terrain": {"heightmap": path, **keys}}).terrain)


def hills(rows=33, columns=47):
    """Smooth land from 0 to 1, with no symmetry."""
    y, x = np.mgrid[:rows, :columns]
    land = np.sin(x / 9) * np.cos(y / 7) + x / 40 + y / 90
    return (land - land.min()) / np.ptp(land)


def levels(land, dtype):
    return np.rint(land * np.iinfo(dtype).max).astype(dtype)


def north_up(west, north, cell):
    return rasterio.Affine(cell, 0, west, 0, -cell, north)


def write_image(path, *bands, palette=None, mask=None, attributes=None, **profile):
    """A PNG, or for any other name a TIFF."""
    rows, columns = bands[0].shape
    profile |= {"width": columns, "height": rows, "count": len(bands), "dtype": bands[0].dtype}
    with warnings.catch_warnings(), rasterio.Env(GDAL_PAM_ENABLED=False):
        warnings.simplefilter("ignore", NotGeoreferencedWarning)
        with rasterio.open(
            path, "w", "PNG" if path.suffix == ".png" else "GTiff", **profile
        ) as out:
            for name, value in (attributes or {}).items():
                setattr(out, name, [value])
            out.write(np.stack(bands))
            if palette:
                out.write_colormap(1, palette)
            if mask is not None:
                out.write_mask(mask)
    return path


def write_exr(path, **channels):
    OpenEXR.File({}, channels).write(str(path))
    return path


def write_raw(path, samples):
    samples.tofile(path)
    return path


def write_ascii(path, heights, header="xllcorner 500000\nyllcorner 4000000\ncellsize 10"):
    rows, columns = heights.shape
    np.savetxt(
        path, heights, "%.9g", header=f"ncols {columns}\nnrows {rows}\n{header}", comments=""
    )
    return path
