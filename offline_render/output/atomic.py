"""Files that appear only when they are complete."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from offline_render.errors import OutputError


def real_path(path: Path) -> Path:
    """The file that writing to `path` changes: a link stays, and the file behind it is replaced."""
    return Path(os.path.realpath(path))  # Path.resolve raises RuntimeError on a loop of links


@contextmanager
def publishing(path: Path) -> Iterator[Path]:
    """Give an absolute, hidden name to write to; it becomes `path` only if the block succeeds."""
    target = real_path(path)
    # Random, so that two processes may write one file; of fixed length, so that it always fits.
    partial = target.with_name(f".offline-render-{os.urandom(8).hex()}.partial")
    with _blaming(path):
        target.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield partial
        with _blaming(path):
            partial.replace(target)
    except BaseException:
        with _blaming(path):
            partial.unlink(missing_ok=True)
        raise


def write_file(path: Path, parts: Iterable[bytes | memoryview]) -> None:
    """Write the parts one after another, as a whole or not at all."""
    with publishing(path) as partial, _blaming(path), partial.open("wb") as file:
        file.writelines(parts)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror}.") from error
