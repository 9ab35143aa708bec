"""Numpy references for the encoders, a renderer of given pictures, and a video decoder."""

import subprocess
from types import SimpleNamespace

import imageio_ffmpeg
import numpy as np

from offline_render.frame import FrameStats


def random_picture(size, seed=0):
    width, height = size
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8)


def up_filtered(picture):
    rows = picture.reshape(len(picture), -1)
    differences = np.diff(rows, axis=0, prepend=np.zeros_like(rows[:1]))
    return np.insert(differences, 0, 2, axis=1)


def yuv_planes(picture):
    """Limited-range BT.709 4:2:0 with chroma sited on the left, flat and not rounded."""
    red, green, blue = np.moveaxis(picture / 255, -1, 0)
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    planes = [16 + 219 * luma]
    for chroma in ((blue - luma) / 1.8556, (red - luma) / 1.5748):
        padded = np.pad(chroma, ((0, len(chroma) % 2), (1, 1)), mode="edge")
        across = (padded[:, :-2:2] + 2 * padded[:, 1:-1:2] + padded[:, 2::2]) / 4
        planes.append(128 + 224 * (across[::2] + across[1::2]) / 2)
    return np.concatenate([plane.ravel() for plane in planes])


class PictureRenderer:
    """Stands in for the renderer: frame N is `picture_of(N)`, and takes N ms."""

    device = SimpleNamespace(name="Easel", kind="cpu", driver="Brush 1.0")
    peak_memory_bytes = 1234

    def __init__(self, picture_of):
        self.picture_of = picture_of
        self.rendered = []

    def frames(self, numbers, layers):
        encoders = {
            "png_rows": up_filtered,
            "yuv": lambda picture: yuv_planes(picture).round().astype(np.uint8),
        }
        for number in numbers:
            picture = self.picture_of(number)
            pass_ms = {"shade": float(number)} | ({} if self.rendered else {"bake": 30.0})
            stats = FrameStats(pass_ms=pass_ms, gpu_ms=number, blades=100 * number, triangles=8)
            self.rendered.append(number)
            arrays = {layer: encoders[layer](picture) for layer in layers}
            yield SimpleNamespace(number=number, stats=stats, **arrays)


def run_ffmpeg(*arguments):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True)


def decode_video(path, size):
    """The frames as RGB, converted as the file's own tags say, and ffmpeg's account of them."""
    width, height = size
    result = run_ffmpeg(
        *("-i", f"file:{path}", "-vf", "showinfo", "-fps_mode", "passthrough"),
        *("-sws_flags", "accurate_rnd+full_chroma_int"),
        *("-f", "rawvideo", "-pix_fmt", "rgb24", "pipe:1"),
    )
    frames = np.frombuffer(result.stdout, np.uint8).reshape(-1, height, width, 3)
    return frames, result.stderr.decode(errors="replace")


def files_in(folder):
    """Every file below a folder, hidden ones too."""
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
