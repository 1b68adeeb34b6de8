#!/usr/bin/env python3
"""Writes a text file as a C array, so that the library needs no file at run time."""

import sys
from pathlib import Path


def embed(source: Path, header: Path) -> None:
    data = source.read_bytes() + b"\0"
    rows = (data[start : start + 16] for start in range(0, len(data), 16))
    body = "".join("    " + " ".join(f"'\\x{byte:02x}'," for byte in row) + "\n" for row in rows)
    header.write_text(f"static const char {source.stem}_text[] = {{\n{body}}};\n")


if __name__ == "__main__":
    embed(Path(sys.argv[1]), Path(sys.argv[2]))
