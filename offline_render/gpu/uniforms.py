"""The uniform blocks of one submission.

They gather on the host and reach device-local memory in one go, ahead of the first kernel, so
that no kernel reads its parameters across the bus.
"""

from typing import Any, TypeAlias

from offline_render.gpu.api import Handle, ffi, vk
from offline_render.gpu.memory import Buffer, Memory
from offline_render.gpu.packing import Packer

Range: TypeAlias = tuple[Handle, int, int]
"""A buffer, an offset and a size, as in VkDescriptorBufferInfo."""

_PAGE_BYTES = 65536  # the most that vkCmdUpdateBuffer takes
_VECTOR_BYTES = 16  # drivers may load a block in whole vec4s


class Uniforms:
    """Pages of packed blocks; their buffers are kept from one submission to the next."""

    def __init__(self, memory: Memory, alignment: int) -> None:
        self._memory = memory
        self._alignment = max(alignment, _VECTOR_BYTES)
        self._buffers: list[Buffer] = []
        self._pages: list[bytearray] = []
        self._shared: dict[tuple[int, Packer], tuple[Range, Any]] = {}

    def add(self, block: bytes) -> Range:
        """Find room for a packed block."""
        size = len(block) + -len(block) % self._alignment
        if not self._pages or len(self._pages[-1]) + size > _PAGE_BYTES:
            if len(self._buffers) == len(self._pages):
                self._buffers.append(self._memory.buffer(_PAGE_BYTES))
            self._pages.append(bytearray())
        page = self._pages[-1]
        offset = len(page)
        page += block.ljust(size, b"\0")
        return self._buffers[len(self._pages) - 1].handle, offset, size

    def share(self, source: Any, pack: Packer) -> Range:
        """Pack an object as a block, unless this submission already has."""
        key = id(source), pack
        if key not in self._shared:
            self._shared[key] = self.add(pack(source)), source  # held, so its id stays its own
        return self._shared[key][0]

    def flush(self, commands: Handle) -> None:
        """Record the transfer of all blocks, and start afresh."""
        for buffer, page in zip(self._buffers, self._pages, strict=False):
            vk.vkCmdUpdateBuffer(commands, buffer.handle, 0, len(page), ffi.from_buffer(page))
        self._pages.clear()
        self._shared.clear()
