"""Ordered lists of the cells that a kernel selects from a stack of grids.

A list's order is that of the world and owes nothing to the order of threads. So an index into it
can number a primitive, and ties in depth fall the same way on every run.
"""

import math
from typing import Any

import numpy as np

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block, Vector
from offline_render.passes.queues import Queue, Queues


def windows_over(low: Vector, high: Vector) -> Block:
    """Number the cells that touch a rectangle on each level, given in that level's cells."""
    first = np.floor(low).astype(np.int64)
    sizes = np.floor(high).astype(np.int64) - first + 1
    ends = np.cumsum(sizes.prod(axis=1)).tolist()
    return {
        "first_cell": first.tolist(),
        "columns": sizes[:, 0].tolist(),
        "first_number": [0, *ends[:-1]],
        "levels": len(ends),
        "cell_count": ends[-1],
    }


def select(
    gpu: Gpu, queues: Queues, name: str, kernel: str, windows: Block, **arguments: Any
) -> Queue:
    """Run `kernel` on every cell; list the numbers of those it selects, with a group for each."""
    cell_count = windows["cell_count"]
    word_count = math.ceil(cell_count / 32)
    selection = gpu.scratch_buffer("selection", 4 * word_count)
    gpu.fill(selection, 0, 4 * word_count)
    gpu.run(kernel, cell_count, selection=selection, windows=windows, **arguments)
    queue = queues.open(name, 4, most=cell_count)
    gpu.run(
        "lists/compact",
        word_count,
        selection=selection,
        word_count=word_count,
        numbers=queue.items,
        capacity=queue.capacity,
        state=queue.state,
    )
    return queue
