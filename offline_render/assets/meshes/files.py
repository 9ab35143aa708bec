"""The files that a mesh drags in: finding them on the local disk, and decoding its images."""

import io
import re
from pathlib import Path, PurePosixPath

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from offline_render.assets.meshes.model import MeshError

MAX_FILE_BYTES = 2**29
MAX_TEXTURE_SIDE = 8192  # see MAX_LEVELS in shaders/meshes/texture.glsl
MAX_TEXELS = 2**28

_IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "TGA")
_URL = re.compile(r"[a-z][a-z0-9+.-]+://|//", re.IGNORECASE)


def locate(name: str, owner: Path) -> Path:
    """The file that `owner` names. One from another machine's folders may lie beside it."""
    if _URL.match(name):
        raise MeshError(
            f"it refers to the URL {name}, and only local files are read. "
            "Download that, and refer to it by its path"
        )
    path = PurePosixPath(name.replace("\\", "/"))
    for file in (owner.parent / path, owner.parent / path.name):
        if file.is_file():
            return file
    raise MeshError(f"{owner.name} refers to {name}, and there is no file {owner.parent / path}")


def read(path: Path) -> bytes:
    """All of a file that is within the limit."""
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise MeshError(
            f"{path.name} has {size >> 20} MiB, and the limit is {MAX_FILE_BYTES >> 20} MiB"
        )
    return path.read_bytes()


class Images:
    """Decodes the images of one mesh, within the limits."""

    def __init__(self) -> None:
        self._texels = 0

    def decode(self, data: bytes, name: str) -> NDArray[np.uint8]:
        """As RGBA bytes."""
        try:
            with Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS) as image:
                self._admit(image.size, name)
                return np.asarray(_in_bytes(image).convert("RGBA"))
        except Image.DecompressionBombError:
            raise MeshError(f"its texture {name} is over {MAX_TEXTURE_SIDE} pixels wide") from None
        except (OSError, SyntaxError, ValueError):
            formats = ", ".join(_IMAGE_FORMATS)
            raise MeshError(f"its texture {name} is damaged, or is none of {formats}") from None

    def _admit(self, size: tuple[int, int], name: str) -> None:
        self._texels += size[0] * size[1]
        if max(size) > MAX_TEXTURE_SIDE:
            raise MeshError(
                f"its texture {name} has {size[0]} x {size[1]} pixels, and the limit is "
                f"{MAX_TEXTURE_SIDE} a side. Scale it down"
            )
        if self._texels > MAX_TEXELS:
            raise MeshError(f"its textures have over {MAX_TEXELS:,} pixels. Scale them down")


def _in_bytes(image: Image.Image) -> Image.Image:
    """Pillow would clip 16-bit grey, and not scale it."""
    wide = image.mode.startswith("I;16")
    return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if wide else image
