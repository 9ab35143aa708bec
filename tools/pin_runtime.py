"""Pin the runtime's packages to the newest builds that fit together.

    ./run python tools/pin_runtime.py ["mesa-lavapipe ==26.2.3" ...]

Arguments are conda match specifications that hold packages back.
"""

import asyncio
import json
import sys
from dataclasses import asdict

from rattler import BuildString, GenericVirtualPackage, PackageName, Version, solve

from offline_render.gpu.runtime.parts import CHANNEL, PARTS, PINS, SUBDIR, Package

OLDEST_GLIBC = "2.17"


def main(constraints: list[str]) -> None:
    """Solve for every package that a part names, and rewrite the list of pins."""
    names = sorted({name for part in PARTS.values() for name in part.package_names})
    glibc = GenericVirtualPackage(PackageName("__glibc"), Version(OLDEST_GLIBC), BuildString("0"))
    solution = solve(
        [CHANNEL], names, platforms=[SUBDIR], virtual_packages=[glibc], constraints=constraints
    )
    records = {record.name.normalized: record for record in asyncio.run(solution)}
    lines = []
    for name in names:
        record = records[name]
        if record.size is None or record.sha256 is None:
            sys.exit(f"{CHANNEL} gives no size or hash for {record.file_name}")
        pin = Package(
            name, str(record.version), str(record.build), record.size, record.sha256.hex()
        )
        lines.append(f"  {json.dumps(asdict(pin))}")
    PINS.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
