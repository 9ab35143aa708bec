"""`python -m offline_render` is the `offline-render` command."""

import sys

from offline_render.cli import main

if __name__ == "__main__":
    sys.exit(main())
