"""Reads a scene file."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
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
    data = read_toml(file)
    _anchor_paths(Scene, data, file.parent)
    changes = [parse_override(text) for text in overrides]
    for name, value in changes:
        data = overridden(data, {name: value})
    return validate(Scene, data, str(file), (name for name, _ in changes))


def load_changed(file: Path | None, changes: Iterable[Mapping[str, Any]], folder: Path) -> Scene:
    """A scene file, or the empty scene, with other values whose paths count from `folder`."""
    data: dict[str, Any] = {}
    if file is not None:
        data = read_toml(file)
        _anchor_paths(Scene, data, file.parent)
    for values in changes:
        data = overridden(data, values)
    _anchor_paths(Scene, data, folder)  # what is anchored already is no longer text
    return validate(Scene, data, str(file or "scene"))


def read_toml(file: Path, kind: str = "scene") -> dict[str, Any]:
    """The tables of a file. `kind` is what errors call it."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{file}: cannot read the {kind}: {error.strerror}") from None
    except UnicodeDecodeError:
        message = f"{file}: not UTF-8 text. A {kind} is a TOML file saved as UTF-8"
        raise InputError(message) from None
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
        if (value := table.get(name)) is None:
            continue
        if section := find_type(field.annotation, Section):
            for inner in value if isinstance(value, list) else [value]:
                if isinstance(inner, dict):
                    _anchor_paths(section, inner, folder)
        elif find_type(field.annotation, Path) and _is_relative(value):
            table[name] = folder / table[name]


def _is_relative(value: object) -> bool:
    """Whether a value is a path to anchor. Validation expands or refuses the others."""
    return isinstance(value, str) and value != "" and value[:2] != "~/" and "://" not in value
