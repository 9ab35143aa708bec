"""How a command ends badly: signals become exceptions, and exceptions text and an exit code."""

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from offline_render.errors import Failure

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SIGNAL_EXIT_BASE = 128
# `timeout` and job schedulers signal a process and then its group. The echo must not cut the
# clean-up short, while a person who presses Ctrl-C again a little later means it.
CLEAN_UP_SECONDS = 2.0


class Stopped(BaseException):
    """A signal asked the process to end. Like KeyboardInterrupt, it passes `except Exception`."""

    def __init__(self, cause: signal.Signals) -> None:
        super().__init__(cause)
        self.cause = cause


def explain(error: BaseException) -> Failure:
    """What to say of any exception that ends a command."""
    if isinstance(error, Stopped):
        return Failure(f"Stopped by {error.cause.name}.", SIGNAL_EXIT_BASE + error.cause)
    return Failure.of(error)


@contextmanager
def stop_on_signals() -> Iterator[None]:
    """Raise `Stopped` on a signal, so that every `with` block cleans up. `nohup` still holds."""
    last_stop = -math.inf

    def stop(number: int, _frame: FrameType | None) -> None:
        nonlocal last_stop
        if time.monotonic() - last_stop > CLEAN_UP_SECONDS:
            last_stop = time.monotonic()
            raise Stopped(signal.Signals(number))

    previous = {
        number: signal.signal(number, stop)
        for number in STOP_SIGNALS
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
