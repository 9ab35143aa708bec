"""Which format each output gets, and which options apply to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from offline_render.errors import InputError
from offline_render.output.codecs import CODECS, CONTAINERS, PRESETS, RGB_16, Encoding
from offline_render.output.exr import AOV_CHANNELS, Exr
from offline_render.output.jpeg import BEST_QUALITY, Jpeg
from offline_render.output.png import Png
from offline_render.output.stills import StillFormat

STILLS = (".png", ".jpg", ".jpeg", ".exr")
BIT_DEPTHS = (8, 16)

_WITH_CRF = f"a video in {', '.join(name for name in CODECS if CODECS[name].default_crf)}"
_APPLIES_TO = {
    "bit_depth": "a .png, or a video in ffv1",
    "jpeg_quality": "a .jpg",
    "aov": "an .exr",
    "crf": _WITH_CRF,
    "preset": _WITH_CRF,
}


@dataclass(frozen=True, kw_only=True)
class FormatOptions:
    """Each applies to every output that can take it, and there must be one. None is the default."""

    bit_depth: int | None = None
    jpeg_quality: int | None = None
    aov: tuple[str, ...] | None = None
    codec: str | None = None
    crf: int | None = None
    preset: str | None = None

    def __post_init__(self) -> None:
        _require("--bit-depth", self.bit_depth, BIT_DEPTHS)
        _require("--jpeg-quality", self.jpeg_quality, range(1, BEST_QUALITY + 1))
        _require("--codec", self.codec, tuple(CODECS))
        _require("--preset", self.preset, PRESETS)
        for name in self.aov or ():
            _require("--aov", name, tuple(AOV_CHANNELS))

    def choose(self, paths: Sequence[Path]) -> list[StillFormat | Encoding]:
        """The format of each output. Raises for an option that none of them takes."""
        taken: set[str] = set()
        formats = [self._choose(path, taken) for path in paths]
        for name, value in vars(self).items():
            if value not in (None, ()) and name not in taken:
                holders = (suffix for suffix, names in CONTAINERS.items() if value in names)
                needed = _APPLIES_TO.get(name) or f"a {' or '.join(holders)} for {value}"
                raise InputError(f"--{name.replace('_', '-')} needs {needed} among the outputs.")
        return formats

    def _choose(self, path: Path, taken: set[str]) -> StillFormat | Encoding:
        match path.suffix.lower():
            case ".png":
                taken.add("bit_depth")
                return Png(self.bit_depth or Png.bits)
            case ".jpg" | ".jpeg":
                taken.add("jpeg_quality")
                return Jpeg(self.jpeg_quality or Jpeg.quality)
            case ".exr":
                taken.add("aov")
                return Exr(tuple(dict.fromkeys(self.aov or ())))
            case suffix if suffix in CONTAINERS:
                return self._encoding(CONTAINERS[suffix], taken)
        raise InputError(
            f"{path}: the extension picks the format, and must be one of "
            f"{', '.join([*CONTAINERS, *STILLS])}.\n"
            "For example: out/clip.mp4, or out/frames/clip_####.png."
        )

    def _encoding(self, names: Sequence[str], taken: set[str]) -> Encoding:
        name = names[0]
        if self.codec in names and self.codec:
            taken.add("codec")
            name = self.codec
        codec = CODECS[name]
        encoding = Encoding(name, codec.pixels)
        if name == "ffv1":
            taken.add("bit_depth")
            return replace(encoding, pixels=RGB_16) if self.bit_depth == RGB_16.bits else encoding
        if codec.default_crf is None:
            return encoding
        taken.update(("crf", "preset"))
        # At 0 the encoders turn lossless, in profiles that few players know.
        _require(f"--crf of {name}", self.crf, range(1, codec.largest_crf + 1))
        crf, preset = self.crf or codec.default_crf, self.preset or encoding.preset
        return replace(encoding, crf=crf, preset=preset)


def _require(option: str, value: object, allowed: Sequence[object]) -> None:
    if value is not None and value not in allowed:
        is_range = isinstance(allowed, range)
        choice = f"{allowed[0]} to {allowed[-1]}" if is_range else ", ".join(map(str, allowed))
        raise InputError(f"{option} cannot be {value!r}. It takes {choice}.")
