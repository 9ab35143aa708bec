"""Whether a file still decodes, which tells an edit from damage."""

from pathlib import Path

from offline_render.output.picture import UnreadableError
from offline_render.output.read_image import read_image
from offline_render.output.read_video import video_frames


def picture_decodes(path: Path) -> bool:
    """To its last pixel."""
    try:
        read_image(path)
    except UnreadableError:
        return False
    return True


def video_decodes(path: Path) -> bool:
    """To its last frame."""
    try:
        return sum(1 for _ in video_frames(path)) > 0
    except UnreadableError:
        return False
