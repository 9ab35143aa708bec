"""Ordered lists of the cells that a kernel selects from a stack of grids.

A list's order is that of the world and owes nothing to the order of threads. So an index into it
can number a primitive, and ties in depth fall the same way on every run.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block
from offline_render.passes.queues import Queue, Queues


def windows_over(lows: Iterable[Sequence[float]], highs: Iterable[Sequence[float]]) -> Block:
    """Number the cells that touch a rectangle on each level, given in that level's cells."""
    first_cells, widths, first_numbers, count = [], [], [], 0
    for (west, south), (east, north) in zip(lows, highs, strict=True):
        column, row = math.floor(west), math.floor(south)
        columns, rows = math.floor(east) - column + 1, math.floor(north) - row + 1
        first_cells.append((column, row))
        widths.append(columns)
        first_numbers.append(count)
        count += columns * rows
    return {
        "first_cell": first_cells,
        "columns": widths,
        "first_number": first_numbers,
        "levels": len(widths),
        "cell_count": count,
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
