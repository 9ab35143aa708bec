"""A digest of everything that decides a frame's pixels: scene, assets and renderer."""

import hashlib
import json
from functools import cache, lru_cache
from pathlib import Path

import offline_render
from offline_render.assets.inputs import Version, inputs_of, versions_of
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
        text = text.replace(json.dumps(str(path)), json.dumps(contents_of(path)))
    return digest(renderer_digest(), text)


def contents_of(path: Path) -> list[str]:
    """The digests of an input and of the files read with it."""
    return [_content_digest(file, version) for file, version in versions_of(path).items()]


@cache
def renderer_digest() -> str:
    """Of this program's source and shaders, which a checkout and its wheel share."""
    sources = Path(offline_render.__file__).parent.rglob("*.py")
    files = [*sources, *SHADERS.rglob("*.comp"), *SHADERS.rglob("*.glsl")]
    return digest(*sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files))


def digest(*values: object) -> str:
    """A short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:DIGEST_DIGITS]


@lru_cache
def _content_digest(path: Path, _version: Version) -> str:
    """Cached, so that a thousand jobs on one large heightmap read it once."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
