"""The Hatch build hook that puts shaders, their SPIR-V and the example scenes into a wheel."""

import importlib
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

DATA = "offline_render/data"


class DataHook(BuildHookInterface):
    """Fills `offline_render/data`. An editable install reads the checkout instead."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Compile every kernel, and name the folders to include."""
        self._spirv = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        root = Path(self.root)
        _import_compiler(root).compile_all(Path(self._spirv.name))
        build_data["force_include"] |= {
            self._spirv.name: f"{DATA}/spirv",
            str(root / "shaders"): f"{DATA}/shaders",
            str(root / "scenes"): f"{DATA}/scenes",
        }

    def finalize(self, *_: object) -> None:
        """Remove the compiled kernels, now that the wheel has them."""
        self._spirv.cleanup()


def _import_compiler(root: Path) -> ModuleType:
    """Import `gpu.shaders` without running its parent packages, which need the whole renderer."""
    for name in ("offline_render", "offline_render.gpu"):
        package = sys.modules[name] = ModuleType(name)
        package.__path__ = [str(root.joinpath(*name.split(".")))]
    return importlib.import_module("offline_render.gpu.shaders")
