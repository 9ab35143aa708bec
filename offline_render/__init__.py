"""Render landscapes from a TOML scene, with no display."""

import importlib
from typing import TYPE_CHECKING, Any

from offline_render.errors import (
    DeviceError,
    InputError,
    OfflineRenderError,
    OutputError,
    RenderError,
)

if TYPE_CHECKING:
    from offline_render.frame import Frame
    from offline_render.renderer import Renderer
    from offline_render.scene import Scene, load_scene

__all__ = [
    "DeviceError",
    "Frame",
    "InputError",
    "OfflineRenderError",
    "OutputError",
    "RenderError",
    "Renderer",
    "Scene",
    "load_scene",
]

# Imported at first use, so that a command that needs none of them starts at once.
_MODULES = {"Frame": "frame", "Renderer": "renderer", "Scene": "scene", "load_scene": "scene"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
