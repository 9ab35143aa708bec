"""The files that a scene reads, and whether they have changed."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from offline_render.assets.sidecars import sidecars_of
from offline_render.errors import InputError

Version = tuple[int, int, int]


def inputs_of(value: object) -> Iterator[Path]:
    """The files that a scene, or a part of one, names."""
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel):
        yield from inputs_of(list(vars(value).values()))
    elif isinstance(value, tuple | list):
        for part in value:
            yield from inputs_of(part)


def versions_of(path: Path) -> dict[Path, Version]:
    """For an input and the files read with it, numbers that change whenever the contents do."""
    try:
        statuses = {file: file.stat() for file in (path, *sidecars_of(path))}
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return {file: (each.st_ino, each.st_size, each.st_ctime_ns) for file, each in statuses.items()}
