"""File names with a place for the frame number."""

import re
from dataclasses import dataclass
from pathlib import Path

# A lone # or %d counts only where no letter or digit follows: "take#2" and "50%done" are words.
_PLACEHOLDER = re.compile(r"#{2,}|%0(?P<width>[1-9])d|(?:#|%d)(?![^\W_])")


@dataclass(frozen=True)
class Pattern:
    """A path whose file name may hold `####` or `%04d`. Of several, the last is the number."""

    path: Path

    @property
    def is_numbered(self) -> bool:
        """Whether each frame gets a file of its own."""
        return _PLACEHOLDER.search(self.path.name) is not None

    def path_of(self, frame: int) -> Path:
        """The file for a frame. A number too long for its place is written in full."""
        name = self.path.name
        matches = list(_PLACEHOLDER.finditer(name))
        if not matches:
            return self.path
        last = matches[-1]
        digits = str(frame).zfill(int(last["width"] or last[0].count("#")))
        return self.path.with_name(name[: last.start()] + digits + name[last.end() :])
