"""Every error that a user can meet, each with the exit code it ends the command with."""

import traceback
from typing import NamedTuple


class OfflineRenderError(Exception):
    """A failure whose message names the cause and the remedy in a few lines."""

    exit_code = 4


class InputError(OfflineRenderError):
    """A scene, asset, path or option is wrong."""

    exit_code = 2


class DeviceError(OfflineRenderError):
    """No usable device, or no runtime to reach one."""

    exit_code = 3


class RenderError(OfflineRenderError):
    """The device failed while rendering: out of memory, lost, or too slow to answer."""


class OutputError(OfflineRenderError):
    """A frame or a video could not be written."""


class Failure(NamedTuple):
    """What the user is told, and what the shell is."""

    message: str
    exit_code: int

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        """Turn an exception into text. Only a bug of ours shows a traceback."""
        general = OfflineRenderError.exit_code
        match error:
            case OfflineRenderError():
                return cls(str(error), error.exit_code)
            case MemoryError():
                return cls("Out of host memory. Try a smaller size or a lower quality.", general)
            case OSError():
                return cls(str(error), general)
            case _:
                trace = "".join(traceback.format_exception(error)).rstrip()
                return cls(f"This is a bug in offline-render.\n{trace}", general)
