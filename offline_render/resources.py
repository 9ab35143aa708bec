"""Where the files that ship with the program lie, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

SPIRV = _PACKAGE / "data" / "spirv"
"""The kernels compiled when the wheel was built. A checkout has no such folder."""

IS_CHECKOUT = not SPIRV.is_dir()

_ROOT = _PACKAGE.parent if IS_CHECKOUT else _PACKAGE / "data"
SHADERS = _ROOT / "shaders"
SCENES = _ROOT / "scenes"
