"""Every error that a user can meet, each with the exit code it ends the command with."""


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
