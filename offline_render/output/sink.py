"""What every output format provides."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from offline_render.frame import Frame

SIGNATURE = "offline-render"
"""Every file that we write names its maker, which is how a rerun knows what it may replace."""


class Destination(Protocol):
    """Files that a render is going to write."""

    def files(self) -> Iterable[Path]:
        """Each of them."""

    def is_ours(self, path: Path) -> bool:
        """Whether an existing file is of this format, and was written by offline-render."""


class Sink(Destination, Protocol):
    """A destination for frames. Creating one checks its settings, and writes nothing there."""

    layer: str
    """The layer of each frame that it needs."""

    def open(self) -> AbstractContextManager[Callable[[Frame], None]]:
        """Give a function that takes the frames in order. The block's end finishes the files."""
