"""Turn Python values into the bytes of a uniform block, by functions built once per type."""

import functools
import struct
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from offline_render.gpu.images import Image
from offline_render.gpu.memory import Buffer
from offline_render.gpu.reflection import Array, Matrix, Pointer, Struct, Type, Vector

Packer: TypeAlias = Callable[[Any], bytes]

_ADDRESS = struct.Struct("<Q")
_INDEX = struct.Struct("<I")
_IMAGE_HANDLES = {
    "Texture2D": (2, Image.texture_index),
    "Texture3D": (3, Image.texture_index),
    "Image2D": (2, Image.storage_index),
    "Image3D": (3, Image.storage_index),
}
_BAD_VALUE = (TypeError, ValueError, OverflowError, struct.error)


class PackingError(TypeError):
    """A value does not fit its member; `path` leads to that member from the block."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path.lstrip('.')}: {reason}")
        self.path, self.reason = path, reason


@functools.cache
def packer(kind: Type) -> Packer:
    """The packer of a type. Equal types, also of different kernels, share one."""
    match kind:
        case Vector():
            return _vector_packer(kind)
        case Matrix():
            return _matrix_packer(kind)
        case Array():
            return _array_packer(kind)
        case Pointer():
            return _pack_address
        case Struct() if kind.name in _IMAGE_HANDLES:
            return _image_packer(*_IMAGE_HANDLES[kind.name])
        case Struct():
            return _struct_packer(kind)


def _vector_packer(kind: Vector) -> Packer:
    pack = struct.Struct(f"<{kind.count}{kind.code}").pack

    def pack_scalar(value: Any) -> bytes:
        return pack(bool(value) if type(value) is np.bool_ else value)

    def pack_vector(value: Any) -> bytes:
        if len(value) != kind.count:
            raise ValueError(f"takes {kind.count} numbers, not {len(value)}")
        return pack(*(value.tolist() if type(value) is np.ndarray else value))

    return pack_scalar if kind.count == 1 else pack_vector


def _matrix_packer(kind: Matrix) -> Packer:
    shape = kind.column.count, kind.columns

    def pack(value: Any) -> bytes:
        matrix = np.asarray(value, kind.column.code)
        if matrix.shape != shape:
            raise ValueError(f"takes a matrix of shape {shape}, not {matrix.shape}")
        return matrix.tobytes(order="F")

    return pack


def _array_packer(kind: Array) -> Packer:
    """Elements that are not given are zero."""
    pack_element = packer(kind.element)

    def pack(values: Any) -> bytes:
        if len(values) > kind.length:
            raise ValueError(f"takes at most {kind.length} elements, not {len(values)}")
        packed = b""
        for index, value in enumerate(values):
            try:
                packed += pack_element(value).ljust(kind.stride, b"\0")
            except _BAD_VALUE as error:
                raise _located(f"[{index}]", error) from None
        return packed.ljust(kind.length * kind.stride, b"\0")

    return pack


def _pack_address(value: Any) -> bytes:
    if value is None:
        return _ADDRESS.pack(0)
    if not isinstance(value, Buffer):
        raise TypeError(f"takes a Buffer or None, not {type(value).__name__}")
    value.require()
    return _ADDRESS.pack(value.address)


def _image_packer(dimensions: int, index_of: Callable[[Image], int]) -> Packer:
    def pack(value: Any) -> bytes:
        if value is None:
            return _INDEX.pack(0)
        if not isinstance(value, Image) or len(value.size) != dimensions:
            given = f"one of {value.size}" if isinstance(value, Image) else type(value).__name__
            raise TypeError(f"takes a {dimensions}D Image, not {given}")
        value.require()
        return _INDEX.pack(index_of(value))

    return pack


def _struct_packer(kind: Struct) -> Packer:
    """Members are taken by name from a mapping, or else from an object's attributes.

    None is all zeros: an effect that the scene lacks.
    """
    zeros = bytes(_size(kind))
    members = [(member.name, member.offset, packer(member.type)) for member in kind.members]
    absent = object()

    def pack(source: Any) -> bytes:
        if source is None:
            return zeros
        get = source.get if isinstance(source, Mapping) else functools.partial(getattr, source)
        packed = b""
        for name, offset, pack_member in members:
            value = get(name, absent)
            if value is absent:
                raise PackingError(f".{name}", f"missing from the {type(source).__name__}")
            try:
                # A member may begin in the padding of an array's last element.
                packed = packed[:offset].ljust(offset, b"\0") + pack_member(value)
            except _BAD_VALUE as error:
                raise _located(f".{name}", error) from None
        return packed

    return pack


def _size(kind: Type) -> int:
    match kind:
        case Vector():
            return struct.calcsize(f"<{kind.count}{kind.code}")
        case Matrix():
            return kind.columns * _size(kind.column)
        case Array():
            return kind.length * kind.stride
        case Pointer():
            return _ADDRESS.size
        case Struct():
            return max(member.offset + _size(member.type) for member in kind.members)


def _located(step: str, error: Exception) -> PackingError:
    if isinstance(error, PackingError):
        return PackingError(step + error.path, error.reason)
    return PackingError(step, str(error))
