"""The contact sheet: one small, captioned picture of every job."""

import math
import textwrap
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from offline_render.batch.ledger import Outcome
from offline_render.errors import InputError
from offline_render.output.atomic import sweep
from offline_render.output.decoding import picture_decodes
from offline_render.output.formats import STILLS
from offline_render.output.guard import Guard
from offline_render.output.pattern import Pattern
from offline_render.output.picture import UnreadableError
from offline_render.output.png import write_png
from offline_render.output.stamp import Stamp
from offline_render.output.workers import core_count, in_background

MOST_JOBS = 2500

_STAMP = Stamp(format="contact sheet", bits=8)
_TILE_PX, _SHEET_PX, _GAP_PX = 384, 8192, 8
_FONT_PX, _LINE_PX, _LETTER_PX, _MOST_LINES = 13, 17, 7, 4
_LONGEST_ROW = 12
_PAPER, _BLANK, _INK, _ALARM = "#1b1b1d", "#303034", "#d8d8d8", "#ff7b6b"


class ContactSheet:
    """A PNG with the jobs in their order, and the last axis of a sweep along each row."""

    def __init__(self, path: Path, job_count: int) -> None:
        if path.suffix.lower() != ".png":
            raise InputError(f"{path}: a contact sheet is a PNG, so the name must end in .png.")
        if job_count > MOST_JOBS:
            raise InputError(
                f"A contact sheet shows at most {MOST_JOBS:,} jobs, not {job_count:,}."
            )
        self._path = path

    def check(self, guard: Guard) -> None:
        """Raise if the file there must not be replaced."""
        guard.survey([(self._path, _STAMP)], picture_decodes)

    def write(self, outcomes: Sequence[Outcome]) -> None:
        """Publish it. A job with no picture gets a blank that says why."""
        columns = _columns(outcomes)
        width = min(_TILE_PX, _SHEET_PX // columns - _GAP_PX)
        sizes = (each.job.scene.output.size for each in outcomes)
        tile = width, math.ceil(width * min(max(high / wide for wide, high in sizes), 1))
        captions = _captions(outcomes, width // _LETTER_PX)
        pitch = width + _GAP_PX, tile[1] + _LINE_PX * max(map(len, captions)) + 2 * _GAP_PX
        rows = math.ceil(len(outcomes) / columns)
        sheet = Image.new("RGB", (columns * pitch[0] + _GAP_PX, rows * pitch[1] + _GAP_PX), _PAPER)
        pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(_FONT_PX)

        def place(result: tuple[int, Image.Image | str]) -> None:
            index, picture = result
            x, y = _GAP_PX + index % columns * pitch[0], _GAP_PX + index // columns * pitch[1]
            if isinstance(picture, str):
                pen.rectangle((x, y, x + tile[0] - 1, y + tile[1] - 1), _BLANK)
                pen.text((x + tile[0] / 2, y + tile[1] / 2), picture, _ALARM, font, "mm")
            else:
                sheet.paste(picture, (x, y))
            for line, text in enumerate(captions[index]):
                pen.text((x, y + tile[1] + _GAP_PX / 2 + line * _LINE_PX), text, _INK, font)

        def read(index: int) -> tuple[int, Image.Image | str]:
            return index, _thumbnail(outcomes[index], tile)

        tile_bytes = 3 * math.prod(tile)
        with in_background(read, threads=core_count(), item_bytes=tile_bytes, then=place) as put:
            for index in range(len(outcomes)):
                put(index)
        unfiltered = np.pad(np.asarray(sheet).reshape(sheet.height, -1), ((0, 0), (1, 0)))
        write_png(self._path, unfiltered, _STAMP)
        sweep([self._path])


def _columns(outcomes: Sequence[Outcome]) -> int:
    """A row for each run of the last axis, if there are several and all are as long."""
    starts = [list(each.order.labels.items())[:-1] for each in outcomes]
    breaks = [index for index in range(1, len(starts)) if starts[index] != starts[index - 1]]
    run = breaks[0] if breaks else 1
    fits = 1 < run <= _LONGEST_ROW and len(starts) / run * _TILE_PX <= _SHEET_PX
    if fits and breaks == list(range(run, len(starts), run)):
        return run
    return math.ceil(math.sqrt(len(outcomes)))


def _captions(outcomes: Sequence[Outcome], letters: int) -> list[list[str]]:
    names = (each.order.name for each in outcomes)
    return [textwrap.wrap(name, letters)[:_MOST_LINES] for name in names]


def _thumbnail(outcome: Outcome, size: tuple[int, int]) -> Image.Image | str:
    """Of the job's first frame; or else a word for what went wrong."""
    from offline_render.compare.display import viewable
    from offline_render.output.read_image import read_image
    from offline_render.output.read_video import video_frames

    if outcome.status not in ("done", "kept"):
        return outcome.status
    path = min(outcome.order.outputs, key=lambda each: each.suffix.lower() == ".exr")
    try:
        if path.suffix.lower() in STILLS:
            picture = read_image(Pattern(path).path_of(outcome.job.frames[0]))
        else:
            with closing(video_frames(path)) as frames:
                picture = next(frames)
    except UnreadableError:
        return "unreadable"
    whole = Image.fromarray(viewable(picture)[..., :3])
    return ImageOps.pad(whole, size, Image.Resampling.LANCZOS, _PAPER)
