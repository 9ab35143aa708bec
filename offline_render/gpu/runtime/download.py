"""A script that fetches conda archives: `download.py CHANNEL FOLDER SUBDIR/FILE...`.

It has a process of its own because rattler's network threads call into Python, and crash an
interpreter that exits normally while they run, as it does after an error or Ctrl-C.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Channel, Client
from rattler.package_streaming import download_to_path


async def main(channel: str, folder: str, *archives: str) -> None:
    """Fetch all at once and end the process; on the first failure, with its reason on stderr."""
    client = Client.default_client()

    async def fetch(archive: str) -> None:
        target = Path(folder, Path(archive).name)
        try:
            await download_to_path(client, Channel(channel).base_url + archive, target)
        except Exception as error:  # noqa: BLE001 (rattler's errors have no other common base)
            os.write(sys.stderr.fileno(), f"{target.name}: {error}".encode())
            os._exit(1)

    await asyncio.gather(*map(fetch, archives))
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
