"""Finds what is to be compared with what: two files, two folders or two numbered sequences."""

import logging
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from offline_render.compare.documents import is_document
from offline_render.errors import InputError
from offline_render.output.formats import STILLS
from offline_render.output.pattern import Pattern
from offline_render.output.read_video import VIDEO_SUFFIXES

log = logging.getLogger(__name__)


class Pair(NamedTuple):
    """Two files that should show the same. One may be absent."""

    name: str
    expected: Path | None
    actual: Path | None


def is_video(path: Path) -> bool:
    """Whether a file is named as a video."""
    return path.suffix.lower() in VIDEO_SUFFIXES


def pair_up(expected: Path, actual: Path) -> list[Pair]:
    """Folders pair by name, with their subfolders, and sequences by number."""
    kinds = _kind(expected), _kind(actual)
    if kinds[0] != kinds[1]:
        raise InputError(
            f"{expected} is {kinds[0]} and {actual} is {kinds[1]}. Give two of a kind."
        )
    if kinds[0] not in _LISTERS:
        return [Pair(actual.name, expected, actual)]
    theirs, ours = (_LISTERS[kinds[0]](path) for path in (expected, actual))
    if not theirs and not ours:
        raise InputError(f"There is nothing to compare: no picture is in {expected} or {actual}.")
    return [Pair(name, theirs.get(name), ours.get(name)) for name in theirs | ours]


def _kind(path: Path) -> str:
    if path.is_dir():
        return "a folder"
    if path.is_file():
        return "a video" if is_video(path) else "an image"
    if Pattern(path).is_numbered:
        return "a sequence"
    raise InputError(f"{path} {'is no ordinary file' if path.exists() else 'does not exist'}.")


def _in_sequence(path: Path) -> dict[str, Path]:
    return {f"frame {number}": file for number, file in Pattern(path).existing().items()}


def _in_folder(folder: Path) -> dict[str, Path]:
    pictures, others = {}, set()
    for path in _walk(folder):
        if path.suffix.lower() not in STILLS + VIDEO_SUFFIXES:
            others.add(path.suffix.lower() or "no extension")
        elif not _is_heat_map(path):
            pictures[str(path.relative_to(folder))] = path
    if others:
        log.info("Not compared in %s: files with %s.", folder, ", ".join(sorted(others)))
    return pictures


def _is_heat_map(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK) and is_document(path)


def _walk(folder: Path) -> Iterator[Path]:
    """Every file that is not hidden. A folder that cannot be listed must not pass for empty."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


_LISTERS: dict[str, Callable[[Path], dict[str, Path]]] = {
    "a folder": _in_folder,
    "a sequence": _in_sequence,
}
