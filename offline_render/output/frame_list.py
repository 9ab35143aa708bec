"""Which frames to render."""

import itertools
import operator
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, TypeAlias

from pydantic import BeforeValidator

from offline_render.errors import InputError

MAX_FRAMES = 1_000_000  # over eleven hours at 24 a second: more is a slip of the finger
MOST_NAMED = 40

_ITEM = re.compile(r"(?P<first>\d{1,9})(?:(?:-|\.\.)(?P<last>\d{1,9})(?:x(?P<step>\d{1,9}))?)?")


def parse_frames(text: str) -> list[int]:
    """The frame numbers of a list such as "1-96x2,100", in ascending order and once each."""
    ranges = [_parse_item(item.strip()) for item in text.split(",")]
    return ordered_frames(itertools.chain.from_iterable(ranges))


def format_frames(frames: Sequence[int]) -> str:
    """Ascending frame numbers as a list that `parse_frames` reads."""
    items, start = [], 0
    while start < len(frames):
        end = min(start + 1, len(frames) - 1)
        step = frames[end] - frames[start]
        while end + 1 < len(frames) and frames[end + 1] - frames[end] == step:
            end += 1
        if step != 1 and end - start < 2:
            end = start
        span = f"-{frames[end]}{f'x{step}' if step > 1 else ''}" if end > start else ""
        items.append(f"{frames[start]}{span}")
        start = end + 1
    return ",".join(items)


def name_frames(frames: Sequence[int]) -> str:
    """As "frame 7" or "frames 1-3,9", cut short if it would fill the screen."""
    items = format_frames(frames).split(",")
    more = f",... ({len(frames)} in all)" if len(items) > MOST_NAMED else ""
    return f"frame{'s' if len(frames) > 1 else ''} {','.join(items[:MOST_NAMED])}{more}"


def ordered_frames(numbers: Iterable[int]) -> list[int]:
    """Check frame numbers, and put them in ascending order, once each."""
    listed = list(itertools.islice(map(operator.index, numbers), MAX_FRAMES + 1))
    if not listed:
        raise InputError("There are no frames to render.")
    if len(listed) > MAX_FRAMES:
        raise InputError(f"One render takes at most {MAX_FRAMES:,} frames. Split it with --frames.")
    if min(listed) < 1:
        raise InputError(f"There is no frame {min(listed)}: the first frame is 1.")
    return sorted(set(listed))


def _parse_item(item: str) -> range:
    match = _ITEM.fullmatch(item)
    if not match:
        raise InputError(
            f"Cannot read {item!r} as frames. Give a number (7), a range (1-96), a range with a "
            "step (1-96x2), or several of these with commas between."
        )
    first = int(match["first"])
    last = int(match["last"] or first)
    step = int(match["step"] or 1)
    if last < first:
        raise InputError(f"The frames {item} run backwards. Write {last}-{first}.")
    if step == 0:
        raise InputError(f"The frames {item} have a step of 0. The smallest is 1.")
    return range(first, last + 1, step)


def _read_frames(value: object) -> list[int]:
    items = value if isinstance(value, list) else [value]
    try:
        return parse_frames(",".join(map(str, items)))
    except InputError as error:
        raise ValueError(str(error)) from None


FrameList: TypeAlias = Annotated[tuple[int, ...], BeforeValidator(_read_frames)]
"""In a TOML file: a number, a text such as "1-96x2", or a list of these."""
