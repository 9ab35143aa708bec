"""Turn Python values into the bytes of a uniform block, by functions built once per type."""

import functools
import operator
import struct
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy import ndarray

from offline_render.gpu.images import Image
from offline_render.gpu.memory import Buffer
from offline_render.gpu.reflection import Array, Matrix, Pointer, Struct, Type, Vector

Packer: TypeAlias = Callable[[Any], bytes]

_ADDRESS = struct.Struct("<Q")
_INDEX = struct.Struct("<I")
_IMAGE_HANDLES = {
    "Texture2D": (2, "texture_index"),
    "Texture3D": (3, "texture_index"),
    "Image2D": (2, "storage_index"),
    "Image3D": (3, "storage_index"),
}
_BAD_VALUE = (TypeError, ValueError, OverflowError, struct.error)
_ABSENT = object()


class Fixed(dict[str, Any]):
    """A block or struct that is packed only once, so nothing in it may change or be freed."""

    def __init__(self, members: Mapping[str, Any]) -> None:
        super().__init__(members)
        self.packed: dict[Packer, bytes] = {}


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
    count, pack = kind.count, struct.Struct(f"<{kind.count}{kind.code}").pack

    def pack_scalar(value: Any) -> bytes:
        return pack(bool(value) if type(value) is np.bool_ else value)

    def pack_vector(value: Any) -> bytes:
        if len(value) != count:
            raise ValueError(f"takes {count} numbers, not {len(value)}")
        return pack(*(value.tolist() if type(value) is ndarray else value))

    return pack_scalar if count == 1 else pack_vector


def _matrix_packer(kind: Matrix) -> Packer:
    shape = kind.column.count, kind.columns

    def pack(value: Any) -> bytes:
        matrix = np.asarray(value, kind.column.code)
        if matrix.shape != shape:
            raise ValueError(f"takes a matrix of shape {shape}, not {matrix.shape}")
        return matrix.tobytes("F")

    return pack


def _array_packer(kind: Array) -> Packer:
    """Elements that are not given are zero."""
    pack_element, stride, size = packer(kind.element), kind.stride, _size(kind)

    def pack(values: Any) -> bytes:
        if len(values) > kind.length:
            raise ValueError(f"takes at most {kind.length} elements, not {len(values)}")
        values = values.tolist() if type(values) is ndarray else values
        packed = []
        for index, value in enumerate(values):
            try:
                element = pack_element(value)
            except _BAD_VALUE as error:
                raise _located(f"[{index}]", error) from None
            packed.append(element.ljust(stride, b"\0"))
        return b"".join(packed).ljust(size, b"\0")

    return pack


def _pack_address(value: Any) -> bytes:
    if value is None:
        return _ADDRESS.pack(0)
    if not isinstance(value, Buffer):
        raise TypeError(f"takes a Buffer or None, not {type(value).__name__}")
    if value.allocation.freed:
        value.require()
    return _ADDRESS.pack(value.address)


def _image_packer(dimensions: int, index_name: str) -> Packer:
    def pack(value: Any) -> bytes:
        if value is None:
            return _INDEX.pack(0)
        if not isinstance(value, Image) or len(value.size) != dimensions:
            given = f"one of {value.size}" if isinstance(value, Image) else type(value).__name__
            raise TypeError(f"takes a {dimensions}D Image, not {given}")
        if value.allocation.freed:
            value.require()
        return _INDEX.pack(getattr(value, index_name))

    return pack


def _struct_packer(kind: Struct) -> Packer:
    """Members are taken by name from a mapping, or else from an object's attributes.

    None is all zeros: an effect that the scene lacks.
    """
    zeros, layout = bytes(_size(kind)), _layout(kind)
    names = [member.name for member in kind.members]
    # One more name than is needed, because a getter of one alone gives no tuple.
    items, attributes = operator.itemgetter(*names, names[0]), operator.attrgetter(*names, names[0])
    compounds = [
        (index, packer(member.type))
        for index, member in enumerate(kind.members)
        if not _is_scalar(member.type)
    ]

    def pack(source: Any) -> bytes:
        if source is None:
            return zeros
        if type(source) is Fixed:
            if pack not in source.packed:
                source.packed[pack] = pack(dict(source))
            return source.packed[pack]
        try:
            values = list(items(source) if isinstance(source, dict) else attributes(source))
            values.pop()
            for index, pack_member in compounds:
                values[index] = pack_member(values[index])
            return layout.pack(*values)
        except (KeyError, AttributeError, *_BAD_VALUE):
            return _pack_singly(kind, source)

    return pack


def _layout(kind: Struct) -> struct.Struct:
    """Takes each scalar member as a number, and any other as its packed bytes."""
    ends = [*(member.offset for member in kind.members[1:]), _size(kind)]
    fields = [f"<{kind.members[0].offset}x"]
    for member, end in zip(kind.members, ends, strict=True):
        room = end - member.offset
        if isinstance(member.type, Vector) and _is_scalar(member.type):
            fields.append(f"{member.type.code}{room - _size(member.type)}x")
        else:
            fields.append(f"{room}s")
    return struct.Struct("".join(fields))


def _pack_singly(kind: Struct, source: Any) -> bytes:
    """The slow way, which takes any mapping and numpy's booleans, and names a member at fault."""
    get = source.get if isinstance(source, Mapping) else functools.partial(getattr, source)
    packed = b""
    for member in kind.members:
        value = get(member.name, _ABSENT)
        if value is _ABSENT:
            raise PackingError(f".{member.name}", f"missing from the {type(source).__name__}")
        try:
            # A member may begin in the padding of an array's last element.
            before = packed[: member.offset].ljust(member.offset, b"\0")
            packed = before + packer(member.type)(value)
        except _BAD_VALUE as error:
            raise _located(f".{member.name}", error) from None
    return packed


def _is_scalar(kind: Type) -> bool:
    return isinstance(kind, Vector) and kind.count == 1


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
