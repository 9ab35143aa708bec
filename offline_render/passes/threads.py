"""The host's cores, for the array work of setting up a scene. numpy releases the GIL."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from offline_render.assets.raster import strips

_MOST_THREADS = 8  # more only wait for memory, and for the GIL

_Number = TypeVar("_Number", bound=np.generic)

POOL = ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), _MOST_THREADS), "set-up")


def elementwise(
    function: Callable[[NDArray[Any]], NDArray[Any]], grid: NDArray[Any], dtype: type[_Number]
) -> NDArray[_Number]:
    """`function(grid).astype(dtype)`, a strip at a time on each core."""
    result = np.empty(grid.shape, dtype)

    def fill(rows: slice) -> None:
        result[rows] = function(grid[rows])

    list(POOL.map(fill, strips(grid)))
    return result
