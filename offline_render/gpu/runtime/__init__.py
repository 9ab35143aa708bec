"""The native runtime: what Vulkan needs and the machine lacks, kept in the user's cache.

`parts` says what can be installed, `installer` fetches it, `bundle` makes it self-contained, and
`environment` shows it to this process.
"""

from offline_render.gpu.runtime.environment import compiler, prepare
from offline_render.gpu.runtime.parts import cpu_driver_version, home

__all__ = ["compiler", "cpu_driver_version", "home", "prepare"]
