#!/usr/bin/env python3
"""Runs the random programs of the folder `random` beside this file. See --help."""

import sys
from importlib.util import find_spec
from pathlib import Path

EXIT_SKIPPED = 77


def main():
    if sys.version_info < (3, 11) or not find_spec("numpy"):  # noqa: UP036 - a bundle runs anywhere.
        print(f"{sys.executable} lacks NumPy, or is older than 3.11")
        return EXIT_SKIPPED

    sys.path.insert(0, str(Path(__file__).with_name("random")))
    import command

    return command.main()


if __name__ == "__main__":
    sys.exit(main())
