"""A compute shader with its reflected parameters, and a pipeline per set of constants."""

import difflib
import functools
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from offline_render.gpu.api import Handle, check, ffi, new, vk
from offline_render.gpu.device import Device
from offline_render.gpu.packing import packer
from offline_render.gpu.physical import MAX_UNIFORM_BLOCKS
from offline_render.gpu.reflection import Member, Pointer, Struct, Vector, reflect

MAX_GROUPS = 65535  # a side, on every Vulkan device; kernel.glsl folds at the same number


@dataclass(frozen=True)
class Pipeline:
    """A kernel compiled for one set of specialization constants."""

    handle: Handle
    group_size: tuple[int, ...]

    def groups(self, threads: int | Sequence[int]) -> tuple[int, ...]:
        """The workgroups that cover a grid of threads. A long line folds into rows."""
        grid = (threads,) if isinstance(threads, (int, np.integer)) else tuple(threads)
        return _groups(grid, self.group_size)


class Kernel:
    """One `.comp` file. `blocks` has the name and packer of each binding, in order."""

    def __init__(self, name: str, spirv: bytes, device: Device, layout: Handle) -> None:
        self.name, self._device, self._layout = name, device, layout
        self._interface = reflect(spirv)
        self._pipelines: dict[tuple[Any, ...], Pipeline] = {}
        blocks = self._interface.blocks
        self.blocks = [(block.name, packer(block.type)) for block in blocks if block.used]
        if len(self.blocks) > MAX_UNIFORM_BLOCKS:
            raise ValueError(f"{name} uses more than {MAX_UNIFORM_BLOCKS} uniform blocks")
        self._parameters: dict[str, Member] = {}
        self._checked: set[tuple[str, ...]] = set()
        self._strides: dict[str, int] = {}
        self._required: set[str] = set()
        for block in blocks:
            members = (Member(block.name, 0, block.type),) if block.name else block.type.members
            self._parameters |= {member.name: member for member in members}
            self._required |= {member.name for member in members if block.used}
        self._accepted = self._parameters.keys() | self._interface.constants.keys()

    def pipeline(self, arguments: Mapping[str, Any]) -> Pipeline:
        """Check the names of a call's arguments, and give the pipeline for its constants."""
        if (names := tuple(arguments)) not in self._checked:
            if not self._required <= set(names) <= self._accepted:
                raise TypeError(self._mismatch(names))
            self._checked.add(names)
        key = tuple(map(arguments.get, self._interface.constants))
        if key not in self._pipelines:
            self._pipelines[key] = self._compile(arguments)
        return self._pipelines[key]

    def stride(self, parameter: str) -> int:
        """The bytes of one element of a BUFFER parameter, such as "blades" or "grass.blades"."""
        if parameter not in self._strides:
            self._strides[parameter] = self._find_stride(parameter)
        return self._strides[parameter]

    def _find_stride(self, parameter: str) -> int:
        members = self._parameters
        for name in parameter.split("."):
            if name not in members:
                raise TypeError(f"{self.name} has no {parameter}{_suggestion(name, members)}")
            kind = members[name].type
            members = {each.name: each for each in kind.members} if isinstance(kind, Struct) else {}
        if not isinstance(kind, Pointer) or kind.stride is None:
            raise TypeError(f"{parameter} of {self.name} is not a BUFFER")
        return kind.stride

    def _mismatch(self, names: Iterable[str]) -> str:
        given = set(names)
        problems = [
            f"unknown argument {name}{_suggestion(name, self._accepted - given)}"
            for name in sorted(given - self._accepted)
        ]
        problems += [f"missing argument {name}" for name in sorted(self._required - given)]
        return f"{self.name}: {'; '.join(problems)}"

    def _compile(self, arguments: Mapping[str, Any]) -> Pipeline:
        interface, device = self._interface, self._device
        data, entries = b"", []
        values: dict[int | None, Any] = {}
        for name, constant in interface.constants.items():
            if name in arguments:
                member = Member(name, 0, Vector(constant.code, 1))
                packed = packer(Struct("", (member,)))(arguments)
                entries.append((constant.id, len(data), len(packed)))
                data += packed
                values[constant.id] = arguments[name]
        module = device.create(
            "ShaderModule",
            codeSize=len(interface.code),
            pCode=ffi.from_buffer("uint32_t[]", interface.code),
        )
        stage = new(
            "VkPipelineShaderStageCreateInfo",
            stage=vk.VK_SHADER_STAGE_COMPUTE_BIT,
            module=module,
            pName="main",
            pSpecializationInfo=new(
                "VkSpecializationInfo",
                mapEntryCount=len(entries),
                pMapEntries=entries,
                dataSize=len(data),
                pData=ffi.from_buffer(data),
            ),
        )
        info = new("VkComputePipelineCreateInfo", stage=stage, layout=self._layout)
        handle = ffi.new("VkPipeline*")
        result = vk.vkCreateComputePipelines(device.handle, ffi.NULL, 1, info, ffi.NULL, handle)
        device.destroy(module, vk.vkDestroyShaderModule)
        check(result, f"compiling {self.name}")
        group_size = tuple(
            values.get(constant_id, side) for side, constant_id in interface.group_size
        )
        return Pipeline(device.own(handle[0], vk.vkDestroyPipeline), group_size)


@functools.lru_cache(maxsize=256)
def _groups(grid: tuple[int, ...], group_size: tuple[int, ...]) -> tuple[int, ...]:
    if not 1 <= len(grid) <= 3 or min(grid) < 0:
        raise ValueError(f"a grid has one to three sides, none negative, not {grid}")
    sides = zip((*grid, 1, 1), group_size, strict=False)
    groups = tuple([_divide_up(operator.index(side), size) for side, size in sides])
    if max(groups) <= MAX_GROUPS:
        return groups
    rows = _divide_up(groups[0], MAX_GROUPS)
    if len(grid) > 1 or rows > MAX_GROUPS:
        raise ValueError(f"a grid of {grid} needs more than {MAX_GROUPS} groups a side")
    return _divide_up(groups[0], rows), rows, 1


def _divide_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _suggestion(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f" (did you mean {close[0]}?)" if close else ""
