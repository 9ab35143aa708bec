"""Cut a binary and the libraries it links out of unpacked packages, and isolate them.

A process holds one library of each name. Once numpy has loaded the system's `libstdc++.so.6`, a
driver that needs a newer one gets the old one and fails to load; the same goes for zlib, libdrm
and the others. So the libraries of a driver or a layer get names that nothing else uses, as
auditwheel does for wheels. Structures and constants are those of ELF64, little-endian.
"""

import mmap
import shutil
import struct
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_SHT_DYNAMIC = 6
_SHT_DYNSYM = 11
_DT_NEEDED = 1
_DT_SONAME = 14
_STB_WEAK = 2
_STB_GNU_UNIQUE = 10

_SECTION_TABLE = struct.Struct("<40xQ10xHH")  # e_shoff, e_shentsize, e_shnum
_SECTION = struct.Struct("<4xI16xQQI")  # sh_type, sh_offset, sh_size, sh_link
_DYNAMIC_ENTRY = struct.Struct("<qQ")  # d_tag, d_val
_SYMBOL_BYTES = 24
_SYMBOL_INFO_OFFSET = 4

# Exceptions unwind through every library of a process, so all of them must share one unwinder.
_UNWINDER = "libgcc_s.so.1"


class _Section(NamedTuple):
    type: int
    offset: int
    size: int
    link: int


def bundle(prefix: Path, binaries: Iterable[str], destination: Path, *, isolate: bool) -> None:
    """Copy `binaries`, and all that they link from `prefix/lib`, to the same places elsewhere.

    The result holds only plain files, which find each other by relative paths. With `isolate`,
    the linked libraries get private names.
    """
    available = {library.name for library in (prefix / "lib").iterdir()}
    private = available - {_UNWINDER} if isolate else set()
    pending = [(prefix / binary, destination / binary) for binary in binaries]
    while pending:
        source, target = pending.pop()
        if target.exists():
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        target.chmod(0o755)
        for name in available.intersection(linked_libraries(target)):
            new_name = _private_name(name) if name in private else name
            pending.append((prefix / "lib" / name, destination / "lib" / new_name))
        if isolate:
            with target.open("r+b") as file, mmap.mmap(file.fileno(), 0) as elf:
                _rename_libraries(elf, private)
                _weaken_unique_symbols(elf)


def linked_libraries(binary: Path) -> list[str]:
    """The names of the libraries that a binary needs."""
    with binary.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as elf:
        return [name for _, name in _dynamic_strings(elf, {_DT_NEEDED})]


def _private_name(library: str) -> str:
    """`libz.so.1` becomes `ownz.so.1`: of equal length, so nothing in the file has to move."""
    return "own" + library[len("own") :]


def _rename_libraries(elf: mmap.mmap, names: Collection[str]) -> None:
    for offset, name in list(_dynamic_strings(elf, {_DT_NEEDED, _DT_SONAME})):
        if name in names:
            elf[offset : offset + len(name)] = _private_name(name).encode()


def _weaken_unique_symbols(elf: mmap.mmap) -> None:
    """Keep two copies of libstdc++ apart.

    The dynamic linker merges "unique" symbols across a whole process, whatever their library is
    called. Some of the locale's facet numbers are unique and some are not, so the second copy
    would number its facets wrongly and crash in its streams.
    """
    symbols = next(section for section in _sections(elf) if section.type == _SHT_DYNSYM)
    first = symbols.offset + _SYMBOL_INFO_OFFSET
    for info in range(first, first + symbols.size, _SYMBOL_BYTES):
        binding, kind = divmod(elf[info], 16)
        if binding == _STB_GNU_UNIQUE:
            elf[info] = _STB_WEAK * 16 + kind


def _dynamic_strings(elf: mmap.mmap, tags: Collection[int]) -> Iterator[tuple[int, str]]:
    """The file offset and the text of each dynamic entry that has one of `tags`."""
    sections = _sections(elf)
    dynamic = next(section for section in sections if section.type == _SHT_DYNAMIC)
    entries = elf[dynamic.offset : dynamic.offset + dynamic.size]
    for tag, value in _DYNAMIC_ENTRY.iter_unpack(entries):
        if tag in tags:
            start = sections[dynamic.link].offset + value
            yield start, elf[start : elf.find(b"\0", start)].decode()


def _sections(elf: mmap.mmap) -> list[_Section]:
    table, stride, count = _SECTION_TABLE.unpack_from(elf)
    return [_Section(*_SECTION.unpack_from(elf, table + i * stride)) for i in range(count)]
