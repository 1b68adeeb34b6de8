"""The `lanewise` command and `python -m lanewise`, which become the package's C program."""

import os
import signal
import sys
from importlib.resources import files
from typing import NoReturn


def main() -> NoReturn:
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)

    program = str(files("lanewise") / "bin" / "lanewise")
    try:
        os.execv(program, [program, *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"lanewise: cannot run {program}: {error.strerror}")


if __name__ == "__main__":
    main()
