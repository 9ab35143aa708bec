"""File names with a place for the frame number."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from offline_render.errors import InputError

# A lone # or %d counts only where no letter or digit follows: "take#2" and "50%done" are words.
_PLACEHOLDER = re.compile(r"#{2,}|%0(?P<width>[1-9])d|(?:#|%d)(?![^\W_])")
_LAST_NUMBER = re.compile(r"(?P<before>.*?)(?P<digits>[0-9]+)(?P<after>[^0-9]*)", re.DOTALL)


@dataclass(frozen=True)
class Pattern:
    """A path whose file name may hold `####` or `%04d`. Of several, the last is the number."""

    path: Path

    @classmethod
    def of_folder(cls, folder: Path, suffixes: Collection[str]) -> Self:
        """The one numbered sequence in a folder that has one of these extensions."""
        widths: dict[tuple[str, str], int] = {}
        for name in _names_in(folder):
            found = _LAST_NUMBER.fullmatch(name)
            if found and not name.startswith(".") and Path(name).suffix.lower() in suffixes:
                key, width = (found["before"], found["after"]), len(found["digits"])
                widths[key] = min(width, widths.get(key, width))
        names = sorted(f"{before}%0{width}d{after}" for (before, after), width in widths.items())
        if not names:
            raise InputError(f"{folder} holds no numbered {', '.join(suffixes)} files.")
        if len(names) > 1:
            raise InputError(f"{folder} holds several sequences. Name one: {', '.join(names)}.")
        return cls(folder / names[0])

    @property
    def is_numbered(self) -> bool:
        """Whether each frame gets a file of its own."""
        return self._parts is not None

    def path_of(self, frame: int) -> Path:
        """The file for a frame. A number too long for its place is written in full."""
        if self._parts is None:
            return self.path
        before, width, after = self._parts
        return self.path.with_name(f"{before}{frame:0{width}}{after}")

    def existing(self) -> dict[int, Path]:
        """The files of a numbered sequence that are there, by ascending frame number."""
        if self._parts is None:
            return {}
        before, _, after = self._parts
        numbered = re.compile(f"{re.escape(before)}([0-9]{{1,9}}){re.escape(after)}")
        names = set(_names_in(self.path.parent))
        numbers = {int(found[1]) for name in names if (found := numbered.fullmatch(name))}
        paths = {number: self.path_of(number) for number in sorted(numbers)}
        return {number: path for number, path in paths.items() if path.name in names}

    @cached_property
    def _parts(self) -> tuple[str, int, str] | None:
        """The text before the number, its least width, and the text after it."""
        name = self.path.name
        matches = list(_PLACEHOLDER.finditer(name))
        if not matches:
            return None
        last = matches[-1]
        return name[: last.start()], int(last["width"] or last[0].count("#")), name[last.end() :]


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - a Path for each of a million names is slow
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from error
