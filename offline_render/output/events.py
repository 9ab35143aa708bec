"""What a render reports as it goes. The listener is always called from the render's own thread."""

from collections.abc import Callable
from dataclasses import dataclass

from offline_render.output.stats import Stats


@dataclass(frozen=True)
class Started:
    """Everything is checked, and the device is open if there is work for one."""

    device: str | None
    size: tuple[int, int]
    fps: str
    quality: str | None
    frames: int
    skipped: int
    outputs: tuple[str, ...]


@dataclass(frozen=True)
class Rendered:
    """A frame has gone to the encoders. Its files follow shortly."""

    frame: int
    done: int
    total: int


@dataclass(frozen=True)
class Written:
    """A picture, a segment of a video, a whole video or the cameras are complete and in place."""

    path: str
    frames: str


@dataclass(frozen=True)
class Finished:
    """Every file is in place. `devices` lists the frames of each device that had a share."""

    outputs: tuple[str, ...]
    devices: dict[str, str]
    stats: Stats | None


Event = Started | Rendered | Written | Finished
Listener = Callable[[Event], None]


def ignore(_event: Event) -> None:
    """The listener of those who do not care."""
