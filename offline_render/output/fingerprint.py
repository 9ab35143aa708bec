"""A digest of everything that decides a frame's pixels: scene, assets and renderer."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from pydantic import BaseModel

import offline_render
from offline_render.assets.sidecars import sidecars_of
from offline_render.errors import InputError
from offline_render.resources import SHADERS
from offline_render.scene import Scene

DIGEST_DIGITS = 24


def fingerprint(scene: Scene) -> str:
    """Equal for scenes that give the same frames, wherever their assets lie and however long."""
    values = scene.model_dump(mode="json")
    del values["output"]["duration"]
    text = json.dumps(values, sort_keys=True)
    for path in set(inputs_of(scene)):
        contents = [_file_digest(file) for file in (path, *sidecars_of(path))]
        text = text.replace(json.dumps(str(path)), json.dumps(contents))
    return digest(renderer_digest(), text)


@cache
def renderer_digest() -> str:
    """Of this program's source and shaders, which a checkout and its wheel share."""
    sources = Path(offline_render.__file__).parent.rglob("*.py")
    files = [*sources, *SHADERS.rglob("*.comp"), *SHADERS.rglob("*.glsl")]
    return digest(*sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files))


def digest(*values: object) -> str:
    """A short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:DIGEST_DIGITS]


def inputs_of(value: object) -> Iterator[Path]:
    """The files that a scene, or a part of one, names."""
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel):
        yield from inputs_of(list(vars(value).values()))
    elif isinstance(value, tuple | list):
        for part in value:
            yield from inputs_of(part)


def _file_digest(path: Path) -> str:
    try:
        status = path.stat()
        return _content_digest(path, status.st_ino, status.st_size, status.st_ctime_ns)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


@lru_cache
def _content_digest(path: Path, *_version: int) -> str:
    """Cached, so that a thousand jobs on one large heightmap read it once."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
