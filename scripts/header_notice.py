#!/usr/bin/env python3
"""Prints the licence notice with which an installed header opens.

Usage: header_notice.py HEADER COMPILER [FLAG...]
"""

import re
import subprocess
import sys
from pathlib import Path

FIRST_COMMENT = re.compile(r"\s*(/\*.*?\*/|(//[^\n]*\n)+)", re.DOTALL)


def locate(header: str, compiler: list[str]) -> Path:
    # -H lists each file that is included, after a dot for each level. With -MG some may be missing.
    listing = subprocess.run(
        [*compiler, "-H", "-M", "-MG", "-"],
        input=f"#include <{header}>",
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    return Path(re.findall(r"^\. (.*)", listing, re.MULTILINE)[0])


def main(header: str, *compiler: str) -> None:
    path = locate(header, list(compiler))
    comment = FIRST_COMMENT.match(path.read_text(encoding="utf-8"))
    if not comment or "Copyright" not in comment[1]:
        sys.exit(f"{path} does not open with a licence notice, which the wheel must carry")
    print(comment[1])


if __name__ == "__main__":
    main(*sys.argv[1:])
