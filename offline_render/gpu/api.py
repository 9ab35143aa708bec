"""The Vulkan C API through the raw cffi layer of the `vulkan` package.

The package's own wrappers are slower, lack constants and free nested structs too early.
"""

import functools
import importlib
from collections.abc import Callable
from typing import Any, TypeAlias

from offline_render.errors import RenderError

Handle: TypeAlias = Any
"""A Vulkan handle, struct or array, as cffi gives it."""

OUT_OF_MEMORY_REMEDY = (
    "Render at a smaller size or a lower quality, or stop other programs that use the device."
)


class _Deferred:
    """Stands for a member of `vulkan`, whose import must wait until the runtime is prepared."""

    def __init__(self, member: str) -> None:
        self._member = member

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(getattr(importlib.import_module("vulkan"), self._member), name)
        setattr(self, name, value)
        return value


vk = _Deferred("lib")
ffi = _Deferred("ffi")


def result_name(result: int) -> str:
    """The name of a VkResult."""
    return str(ffi.string(ffi.cast("VkResult", result)))


def check(result: int, action: str) -> None:
    """Turn a failed VkResult into an error; `action` completes "while ..."."""
    if result >= 0:
        return
    name = result_name(result)
    if result in (vk.VK_ERROR_OUT_OF_DEVICE_MEMORY, vk.VK_ERROR_OUT_OF_HOST_MEMORY):
        raise RenderError(f"Out of memory while {action} ({name}).\n{OUT_OF_MEMORY_REMEDY}")
    if result == vk.VK_ERROR_DEVICE_LOST:
        raise RenderError(
            f"The device was lost while {action}.\n"
            "The driver reset it after a fault or an overlong frame; `dmesg` may say which. "
            "Try again, at a lower quality if this GPU also drives a display."
        )
    raise RenderError(f"The Vulkan driver failed while {action} ({name}).")


def new(name: str, **fields: Any) -> Handle:
    """A pointer to a new struct, with `sType` set, that keeps alive all it points to.

    A list becomes an array, a str a C string, and a struct from `new` may be nested by value.
    """
    struct = ffi.new(f"{name}*")
    types = _field_types(name)
    if "sType" in types:
        struct.sType = _structure_types()[name.removeprefix("Vk").upper()]
    alive: list[Any] = []
    for field, value in fields.items():
        setattr(struct, field, _to_c(types[field], value, alive))
    return ffi.gc(struct, lambda _: alive.clear())


def listed(item: str, function: Callable[..., int | None], *arguments: Any) -> list[Handle]:
    """The items of a Vulkan function that is called once for the count and once for the array."""
    count = ffi.new("uint32_t*")
    check(function(*arguments, count, ffi.NULL) or 0, f"counting {item}")
    items = ffi.new(f"{item}[]", count[0])
    check(function(*arguments, count, items) or 0, f"listing {item}")
    if ffi.typeof(item).kind == "struct":  # an element does not keep its array alive, so copy it
        return [ffi.new(f"{item}*", items[index]) for index in range(count[0])]
    return list(items[0 : count[0]])


def text(characters: Handle) -> str:
    """A C string as a str."""
    return str(ffi.string(characters).decode(errors="replace"))


def _to_c(ctype: Any, value: Any, alive: list[Any]) -> Any:
    if isinstance(value, str):
        value = ffi.new("char[]", value.encode())
    elif isinstance(value, list) and ctype.kind == "pointer":
        items = [_to_c(ctype.item, item, alive) for item in value]
        value = ffi.new(ffi.getctype(ctype.item, "[]"), items)
    alive.append(value)
    by_value = ctype.kind == "struct" and isinstance(value, ffi.CData)
    return value[0] if by_value else value


@functools.cache
def _field_types(name: str) -> dict[str, Any]:
    return {field: description.type for field, description in ffi.typeof(name).fields}


@functools.cache
def _structure_types() -> dict[str, int]:
    """Each VkStructureType by its struct's name in capitals, such as BUFFERCREATEINFO."""
    return {
        name.removeprefix("VK_STRUCTURE_TYPE_").replace("_", ""): value
        for name, value in ffi.typeof("VkStructureType").relements.items()
    }
