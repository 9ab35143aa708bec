"""Reads a scene file."""

import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomli

from offline_render.errors import InputError
from offline_render.scene.overrides import overridden, parse_override
from offline_render.scene.schema import Scene
from offline_render.scene.validation import find_type, validate
from offline_render.scene.values import Section


def load_scene(path: str | os.PathLike[str], overrides: Sequence[str] = ()) -> Scene:
    """The scene in a TOML file, changed by `overrides` such as "fog.density=0.01".

    Paths in the file count from its folder, and paths in overrides from the working directory.
    Raises InputError, with a line for each problem.
    """
    file = Path(path)
    data = _read_toml(file)
    _anchor_paths(Scene, data, file.parent)
    changes = [parse_override(text) for text in overrides]
    for name, value in changes:
        data = overridden(data, {name: value})
    return validate(Scene, data, str(file), (name for name, _ in changes))


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{file}: cannot read the scene: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{file}: not UTF-8 text. A scene is a TOML file saved as UTF-8") from None
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1].strip()
        culprit = text[error.pos : error.pos + 1]  # a pasted space or quote may look right
        found = "" if culprit.isascii() else f", at a {unicodedata.name(culprit, 'control code')}"
        message = f"{file}: not valid TOML: {error}{found}\n  {line[:100]}"
        raise InputError(message.rstrip()) from None
    except (ValueError, RecursionError) as error:  # endless digits or nesting
        raise InputError(f"{file}: not valid TOML: {error}") from None


def _anchor_paths(model: type[Section], table: dict[str, Any], folder: Path) -> None:
    """Make the relative paths in `table` count from `folder`, in place."""
    for name, field in model.model_fields.items():
        value = table.get(name)
        if isinstance(value, dict) and (section := find_type(field.annotation, Section)):
            _anchor_paths(section, value, folder)
        elif find_type(field.annotation, Path) and _is_relative(value):
            table[name] = folder / table[name]


def _is_relative(value: object) -> bool:
    """Whether a value is a path to anchor. Validation expands or refuses the others."""
    return isinstance(value, str) and value != "" and value[:2] != "~/" and "://" not in value
