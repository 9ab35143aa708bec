"""Checks before the first frame that every file can be written, and that nothing would be lost."""

import stat
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel

from offline_render.errors import InputError
from offline_render.output.atomic import real_path
from offline_render.output.sink import Destination
from offline_render.scene import Scene


def check_destinations(
    destinations: Iterable[Destination], scene: Scene, *, overwrite: bool
) -> None:
    """Raise unless each file is new, our own earlier output, or given up with `overwrite`.

    The files that the scene reads are never given up. Nothing is created or changed.
    """
    protected = {real_path(path) for path in _paths_in(scene)}
    claimed: set[Path] = set()
    folders: set[Path] = set()
    foreign: list[Path] = []
    for destination in destinations:
        for path in destination.files():
            try:
                real, exists = real_path(path), _is_existing_file(path)
                if real in protected:
                    raise InputError(f"{path} is an input of the scene. Choose another output.")
                if real in claimed:
                    raise InputError(f"{path} would be written twice. Name each output once.")
                claimed.add(real)
                if real.parent not in folders:
                    folders.add(real.parent)
                    _try_writing_in(real.parent)
                if exists and not overwrite and not destination.is_ours(path):
                    foreign.append(path)
            except OSError as error:
                raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    if foreign:
        others = f" (and {len(foreign) - 1} more)" if len(foreign) > 1 else ""
        raise InputError(
            f"{foreign[0]}{others} exists, and offline-render did not write it.\n"
            "Choose another output, or pass --overwrite to replace it."
        )


def _paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel | tuple | list):  # a model gives (key, value) pairs
        for part in value:
            yield from _paths_in(part)


def _is_existing_file(path: Path) -> bool:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return False
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "not an ordinary file"
        raise InputError(f"Cannot write {path}: it is {kind}.")
    return True


def _try_writing_in(folder: Path) -> None:
    """A folder that is missing will be created, so try the nearest one that exists."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    tempfile.TemporaryFile(dir=nearest).close()
