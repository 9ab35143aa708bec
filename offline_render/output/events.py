"""What a render reports as it goes."""

from collections.abc import Callable
from dataclasses import dataclass

from offline_render.output.stats import Stats


@dataclass(frozen=True)
class Started:
    """Everything is checked and the device is open."""

    device: str
    size: tuple[int, int]
    fps: str
    quality: str
    frames: int
    outputs: tuple[str, ...]


@dataclass(frozen=True)
class Rendered:
    """A frame has left the device for the encoders. Its files follow shortly."""

    frame: int
    done: int
    total: int


@dataclass(frozen=True)
class Finished:
    """Every file is complete and in place."""

    outputs: tuple[str, ...]
    stats: Stats


Event = Started | Rendered | Finished
Listener = Callable[[Event], None]
