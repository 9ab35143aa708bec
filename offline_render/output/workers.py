"""Threads that encode and write while the main thread keeps the device busy."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

QUEUE_BYTES = 512 << 20
LONGEST_QUEUE = 64
SHORTEST_QUEUE = 2  # one being worked on, and the next


@contextmanager
def in_background(
    work: Callable[[Item], None],
    *,
    threads: int,
    item_bytes: int,
    interrupt: Callable[[], None] = lambda: None,
) -> Iterator[Callable[[Item], None]]:
    """Give a function that queues an item for `work`, and waits only while the queue is full.

    A worker's exception is raised by a later call, or at the end of the block, which waits for
    everything queued. After an exception only the items that have started are waited for, and
    `interrupt` is called first, to release a worker that is blocked.
    """
    capacity = max(SHORTEST_QUEUE, min(LONGEST_QUEUE, QUEUE_BYTES // item_bytes))
    pending: deque[Future[None]] = deque()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="output")

    def put(item: Item) -> None:
        while pending and (len(pending) >= capacity or pending[0].done()):
            pending.popleft().result()
        pending.append(pool.submit(work, item))

    try:
        yield put
        for future in pending:
            future.result()
    except BaseException:
        interrupt()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
