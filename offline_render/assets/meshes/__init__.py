"""Meshes, from glTF, GLB and OBJ files on the local disk."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import numpy as np

from offline_render.assets.meshes import gltf, obj
from offline_render.assets.meshes.model import Material, Mesh, MeshError, Part, Texture
from offline_render.errors import InputError

__all__ = ["Material", "Mesh", "Part", "Texture", "companions_of", "load_mesh"]

_READERS: dict[str, ModuleType] = {".gltf": gltf, ".glb": gltf, ".obj": obj}
_Z_UP_FROM_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_FARTHEST_M = 1e8

# What indexing into a malformed file raises, here and in trimesh.
_MALFORMED = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
    struct.error,
)


def load_mesh(path: Path, up: str = "y") -> Mesh:
    """The mesh in a file whose `up` axis is y or z, stood upright."""
    with _explained(path), np.errstate(all="ignore"):
        if path.suffix.lower() not in _READERS:
            raise MeshError(f"its name must end in one of {', '.join(_READERS)}")
        parts = _READERS[path.suffix.lower()].read_parts(path)
        parts = [_checked(part) for part in parts if len(part.triangles)]
        if not parts:
            raise MeshError("it has no visible triangles")
        mesh = Mesh(tuple(part.moved(_Z_UP_FROM_Y_UP) if up == "y" else part for part in parts))
        if not mesh.solidity:
            raise MeshError("its triangles have no area")
        return mesh


def companions_of(path: Path) -> list[Path]:
    """The files that a mesh drags in; none if `path` is not a mesh."""
    if path.suffix.lower() not in _READERS:
        return []
    with _explained(path):
        return list(_READERS[path.suffix.lower()].companions(path))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except MeshError as error:
        raise InputError(f"Cannot use the mesh {path}: {error}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except _MALFORMED as error:
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        raise InputError(
            f"Cannot use the mesh {path}: it is damaged ({cause}). Export it again."
        ) from error


def _checked(part: Part) -> Part:
    """Without the vertices that no triangle has. Kernels trust what passes."""
    count, material = len(part.positions), part.material
    if not 0 <= part.triangles.min() <= part.triangles.max() < count:
        raise MeshError(f"a triangle refers to vertex {part.triangles.max()}, of {count}")
    used, triangles = np.unique(part.triangles, return_inverse=True)
    columns = []
    for values, width in ((part.positions, 3), (part.normals, 3), (part.uvs, 2), (part.colors, 3)):
        if values is not None and values.shape != (count, width):
            raise MeshError("the lists of its vertices differ in length")
        columns.append(None if values is None else values[used])
    positions, normals, uvs, colors = columns
    if positions is None or not (np.abs(positions) < _FARTHEST_M).all():
        raise MeshError("a vertex is not a number, or is too far away")
    numbers = [material.roughness, material.metallic, material.cutoff, material.relief]
    if np.isfinite([*numbers, *material.color, *material.glow]).sum() != len(numbers) + 6:
        raise MeshError("a material has a colour that is not three numbers")
    if uvs is None and material.color_map:
        raise MeshError("it has a texture, but no texture coordinates. Export it with UVs")
    return Part(positions, triangles.reshape(-1, 3), normals, uvs, colors, material)
