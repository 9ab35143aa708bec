"""Catch CPU drivers that would give wrong pictures without a word."""

from typing import TYPE_CHECKING

import numpy as np

from offline_render.errors import DeviceError
from offline_render.gpu import runtime

if TYPE_CHECKING:
    from offline_render.gpu.context import Gpu

_ITERATIONS = 200_000  # old releases of lavapipe end a thread's loops after 65,535 in all


def refuse_truncated_loops(gpu: "Gpu") -> None:
    """Raise unless the device runs a long loop to its end."""
    counter = gpu.buffer(4)
    gpu.run("gpu/count_iterations", 1, iterations=_ITERATIONS, result=counter)
    counted = int(gpu.read(counter, np.uint32, 1)[0])
    gpu.free(counter)
    if counted != _ITERATIONS:
        raise DeviceError(
            f"Cannot use {gpu.info}: it ends loops after {counted:,} iterations, "
            "which would give wrong pictures.\n"
            f"Install Mesa {runtime.cpu_driver_version()} or later, or use a GPU."
        )
