"""Holds a picture against its golden file, and rewrites that file when asked."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from offline_render.compare.display import png_of
from offline_render.compare.images import Comparison, compare
from offline_render.compare.outcomes import Outcome
from offline_render.compare.tolerance import Tolerance
from offline_render.errors import InputError
from offline_render.output.atomic import write_file
from offline_render.output.fingerprint import renderer_digest
from offline_render.output.picture import Picture, UnreadableError
from offline_render.output.read_image import read_image

if TYPE_CHECKING:
    from offline_render.frame import Frame
    from offline_render.gpu import DeviceInfo

LAYERS = ("rgb", "linear")
"""What to render of a frame for `check_frame`."""


def provenance(device: "DeviceInfo | None") -> dict[str, str]:
    """What a golden records of its making, as PNG text."""
    renderer = f"offline-render {version('offline-render')}, build {renderer_digest()}"
    machine = {"Driver": device.driver, "Device": device.name} if device else {}
    return {"Renderer": renderer, **machine}


def check_frame(
    frame: "Frame", golden: Path, tolerance: Tolerance, made_by: Mapping[str, str], *, update: bool
) -> Outcome:
    """As `check_golden`, but a frame whose radiance holds NaNs fails and becomes no golden."""
    broken = np.count_nonzero(~np.isfinite(frame.layers.get("linear", 0.0)))
    if not broken:
        return check_golden(frame.rgb, golden, tolerance, made_by, update=update)
    reason = f"{broken} values of the frame's radiance are NaN or infinite"
    return Outcome(golden.stem, Comparison((reason,)), Picture.from_array(frame.rgb))


def check_golden(
    pixels: NDArray[np.uint8],
    golden: Path,
    tolerance: Tolerance,
    made_by: Mapping[str, str],
    *,
    update: bool,
) -> Outcome:
    """Compare pixels with a golden. With `update`, one that fails or is missing is rewritten."""
    if pixels.dtype != np.uint8 or golden.suffix.lower() != ".png":
        raise InputError(f"A golden is a .png of uint8 pixels, not {golden} of {pixels.dtype}.")
    actual = Picture.from_array(pixels)
    try:
        expected = read_image(golden)
    except UnreadableError as error:
        reason = str(error) if golden.exists() else f"there is no golden {golden}"
        outcome = Outcome(golden.stem, Comparison((reason,)), actual)
    else:
        notes = tuple(_other_making(made_by, expected.text))
        comparison = compare(actual, expected, tolerance)
        outcome = Outcome(golden.stem, comparison, actual, expected, notes)
    if not outcome.failed:
        return outcome
    if update:
        write_file(golden, [png_of(pixels, made_by)])
    return replace(outcome.with_flip(), updated=update)


def _other_making(ours: Mapping[str, str], theirs: Mapping[str, str]) -> Iterator[str]:
    for name, value in ours.items():
        if theirs.get(name, value) != value:
            yield f"the golden's {name.lower()} was {theirs[name]}; this one is {value}"
