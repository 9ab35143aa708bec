"""Commands that move bytes to, from and within the device."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from offline_render.gpu.api import new, vk
from offline_render.gpu.images import Image
from offline_render.gpu.memory import Buffer, HostPool, Memory
from offline_render.gpu.submissions import Download, Queue


class Transfers:
    """Records uploads, downloads and fills into the current submission."""

    def __init__(self, queue: Queue, memory: Memory) -> None:
        self._queue = queue
        self._pool = HostPool(memory)

    def upload(self, target: Buffer | Image, array: NDArray[Any]) -> None:
        """Stage an array now, and record its copy to the device."""
        if isinstance(target, Image):
            array = target.texels(array)
        target.require(array.nbytes)
        if not array.nbytes:
            return
        recorder = self._queue.current().recorder
        host = self._pool.take(array.nbytes)
        self._queue.defer(lambda: self._pool.give_back(host))
        host.data[: array.nbytes].view(array.dtype).reshape(array.shape)[...] = array
        commands, staged = recorder.next_command(), host.buffer.handle
        if isinstance(target, Image):
            image, layout = target.store.handle, vk.VK_IMAGE_LAYOUT_GENERAL
            vk.vkCmdCopyBufferToImage(commands, staged, image, layout, 1, target.copy_region())
        else:
            region = new("VkBufferCopy", dstOffset=target.offset, size=array.nbytes)
            vk.vkCmdCopyBuffer(commands, staged, target.handle, 1, region)

    def download(
        self, source: Buffer | Image, dtype: np.dtype[Any], shape: tuple[int, ...]
    ) -> Download:
        """Record a copy to the host."""
        nbytes = math.prod(shape) * dtype.itemsize
        source.require(nbytes)
        submission = self._queue.current()
        host = self._pool.take(nbytes)
        commands, staged = submission.recorder.next_command(), host.buffer.handle
        if isinstance(source, Image):
            image, layout = source.store.handle, vk.VK_IMAGE_LAYOUT_GENERAL
            vk.vkCmdCopyImageToBuffer(commands, image, layout, staged, 1, source.copy_region())
        elif nbytes:
            region = new("VkBufferCopy", srcOffset=source.offset, size=nbytes)
            vk.vkCmdCopyBuffer(commands, source.handle, staged, 1, region)
        return Download(submission, self._pool, host, dtype, shape)

    def fill(self, buffer: Buffer, value: int, nbytes: int) -> None:
        """Record the filling of a buffer's first bytes with a uint32."""
        buffer.require(nbytes)
        if nbytes % 4:
            raise ValueError(f"cannot fill {nbytes} bytes with values of 4")
        if nbytes:
            commands = self._queue.current().recorder.next_command()
            vk.vkCmdFillBuffer(commands, buffer.handle, buffer.offset, nbytes, value)
