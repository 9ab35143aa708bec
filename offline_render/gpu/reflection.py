"""Read a kernel's interface from its SPIR-V: uniform blocks, constants and workgroup size.

Numbers and operand positions are those of the SPIR-V 1.6 specification, section 3.
"""

import struct
from array import array
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

_HEADER_WORDS = 5
_UNIFORM_STORAGE_CLASS = 2
_LOCAL_SIZE_MODE, _LOCAL_SIZE_ID_MODE = 17, 38


class _Op(IntEnum):
    NAME = 5
    MEMBER_NAME = 6
    EXECUTION_MODE = 16
    TYPE_BOOL = 20
    TYPE_INT = 21
    TYPE_FLOAT = 22
    TYPE_VECTOR = 23
    TYPE_MATRIX = 24
    TYPE_ARRAY = 28
    TYPE_RUNTIME_ARRAY = 29
    TYPE_STRUCT = 30
    TYPE_POINTER = 32
    CONSTANT = 43
    SPEC_CONSTANT_TRUE = 48
    SPEC_CONSTANT_FALSE = 49
    SPEC_CONSTANT = 50
    VARIABLE = 59
    LOAD = 61
    ACCESS_CHAIN = 65
    DECORATE = 71
    MEMBER_DECORATE = 72
    EXECUTION_MODE_ID = 331


class _Decoration(IntEnum):
    SPEC_ID = 1
    ROW_MAJOR = 4
    ARRAY_STRIDE = 6
    MATRIX_STRIDE = 7
    BINDING = 33
    OFFSET = 35


@dataclass(frozen=True)
class Vector:
    """One to four numbers; `code` is their format character in the `struct` module."""

    code: str
    count: int


@dataclass(frozen=True)
class Matrix:
    """Tightly packed columns."""

    column: Vector
    columns: int


@dataclass(frozen=True)
class Array:
    """Elements `stride` bytes apart."""

    element: "Type"
    length: int
    stride: int


@dataclass(frozen=True)
class Pointer:
    """A device address; `stride` is the size of an element if it points to an open array."""

    stride: int | None


@dataclass(frozen=True)
class Member:
    """A member of a struct."""

    name: str
    offset: int
    type: "Type"


@dataclass(frozen=True)
class Struct:
    """A struct, or the contents of a block."""

    name: str
    members: tuple[Member, ...]


Type: TypeAlias = Vector | Matrix | Array | Pointer | Struct


@dataclass(frozen=True)
class Block:
    """A uniform block; the anonymous one has the name ""."""

    name: str
    type: Struct
    used: bool


@dataclass(frozen=True)
class Constant:
    """A specialization constant. A bool has the code "I", as Vulkan passes it."""

    id: int
    code: str


@dataclass(frozen=True)
class Interface:
    """What a kernel takes. In `code` the used blocks have bindings 0, 1, ... in their order."""

    code: bytes
    blocks: tuple[Block, ...]
    constants: dict[str, Constant]
    group_size: tuple[tuple[int, int | None], ...]  # each side, and the id that overrides it


def reflect(spirv: bytes) -> Interface:
    """The interface of a compute shader that was compiled for Vulkan 1.3 with its names."""
    return _Module(spirv).interface()


class _Module:
    def __init__(self, spirv: bytes) -> None:
        self._words = array("I", spirv)
        self._names: dict[int | tuple[int, int], str] = defaultdict(str)
        self._decorations: dict[int | tuple[int, int], dict[int, int]] = defaultdict(dict)
        self._definitions: dict[int, tuple[int, list[int]]] = {}
        self._binding_positions: dict[int, int] = {}
        self._uniforms: dict[int, int] = {}
        self._accessed: set[int] = set()
        self._modes: dict[int, list[int]] = {}
        position, wanted = _HEADER_WORDS, set(_Op)
        while position < len(self._words):
            length, op = divmod(self._words[position], 1 << 16)
            if op in wanted:
                self._note(op, self._words[position + 1 : position + length].tolist(), position)
            position += length

    def interface(self) -> Interface:
        # glslang's own numbering can give two blocks the same binding, and leaves gaps.
        used = [variable for variable in self._uniforms if variable in self._accessed]
        for variable in self._uniforms:
            binding = used.index(variable) if variable in used else 0
            self._words[self._binding_positions[variable]] = binding
        blocks = tuple(
            Block(self._names[variable], self._struct(self._operands(pointer)[1]), variable in used)
            for variable, pointer in self._uniforms.items()
        )
        constants = {
            self._names[result]: Constant(spec_id, self._code(self._operands(result)[0]))
            for result in self._definitions
            if (spec_id := self._spec_id(result)) is not None and self._names[result]
        }
        return Interface(self._words.tobytes(), blocks, constants, self._group_size())

    def _group_size(self) -> tuple[tuple[int, int | None], ...]:
        if _LOCAL_SIZE_MODE in self._modes:
            return tuple((side, None) for side in self._modes[_LOCAL_SIZE_MODE])
        sides = self._modes[_LOCAL_SIZE_ID_MODE]
        return tuple((self._operands(side)[1], self._spec_id(side)) for side in sides)

    def _note(self, op: int, operands: list[int], position: int) -> None:
        if op in (_Op.LOAD, _Op.ACCESS_CHAIN):
            self._accessed.add(operands[2])
        elif op == _Op.NAME:
            self._names[operands[0]] = _string(operands[1:])
        elif op == _Op.MEMBER_NAME:
            self._names[operands[0], operands[1]] = _string(operands[2:])
        elif op == _Op.DECORATE:
            self._decorations[operands[0]][operands[1]] = operands[-1]
            if operands[1] == _Decoration.BINDING:
                self._binding_positions[operands[0]] = position + 3
        elif op == _Op.MEMBER_DECORATE:
            self._decorations[operands[0], operands[1]][operands[2]] = operands[-1]
        elif op == _Op.VARIABLE:
            if operands[2] == _UNIFORM_STORAGE_CLASS:
                self._uniforms[operands[1]] = operands[0]
        elif op in (_Op.EXECUTION_MODE, _Op.EXECUTION_MODE_ID):
            self._modes[operands[1]] = operands[2:]
        else:
            result = operands.pop(0 if op <= _Op.TYPE_POINTER else 1)
            self._definitions[result] = op, operands

    def _operands(self, result: int) -> list[int]:
        return self._definitions[result][1]

    def _spec_id(self, result: int) -> int | None:
        return self._decorations[result].get(_Decoration.SPEC_ID)

    def _code(self, scalar: int) -> str:
        op, operands = self._definitions[scalar]
        if op == _Op.TYPE_BOOL:
            return "I"
        if op == _Op.TYPE_FLOAT:
            return {16: "e", 32: "f", 64: "d"}[operands[0]]
        bits, signed = operands
        code = {8: "b", 16: "h", 32: "i", 64: "q"}[bits]
        return code if signed else code.upper()

    def _type(self, result: int, decorations: dict[int, int]) -> Type:
        op, operands = self._definitions[result]
        if op == _Op.TYPE_STRUCT:
            return self._struct(result)
        if op == _Op.TYPE_POINTER:
            members = self._operands(operands[1])
            return Pointer(self._decorations[members[-1]].get(_Decoration.ARRAY_STRIDE))
        if op == _Op.TYPE_ARRAY:
            if self._definitions.get(operands[1], (None,))[0] != _Op.CONSTANT:
                raise ValueError("an array in a uniform block must have a fixed length")
            stride = self._decorations[result][_Decoration.ARRAY_STRIDE]
            length = self._operands(operands[1])[1]
            return Array(self._type(operands[0], decorations), length, stride)
        if op == _Op.TYPE_MATRIX:
            column = self._vector(operands[0])
            tight = column.count * struct.calcsize(column.code)
            if _Decoration.ROW_MAJOR in decorations or (
                decorations[_Decoration.MATRIX_STRIDE] != tight
            ):
                raise ValueError("a matrix must be column-major in scalar layout: use UNIFORMS")
            return Matrix(column, operands[1])
        return self._vector(result)

    def _vector(self, result: int) -> Vector:
        op, operands = self._definitions[result]
        if op == _Op.TYPE_VECTOR:
            return Vector(self._code(operands[0]), operands[1])
        return Vector(self._code(result), 1)

    def _struct(self, result: int) -> Struct:
        members = []
        for index, member in enumerate(self._operands(result)):
            decorations = self._decorations[result, index]
            offset = decorations[_Decoration.OFFSET]
            members.append(
                Member(self._names[result, index], offset, self._type(member, decorations))
            )
        return Struct(self._names[result], tuple(members))


def _string(words: list[int]) -> str:
    return array("I", words).tobytes().partition(b"\0")[0].decode()
