#!/usr/bin/env python3
"""Gives test_manual.c the manual's fragments of C, and fails if that leaves one out.

Usage: extract.py OUTPUT_HEADER

Fragment N of PAGE.md becomes PAGE_N.fragment beside the header, and the string PAGE_N_TEXT in it.
"""

import json
import sys
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
import pages  # noqa: E402

header = Path(sys.argv[1])
test = (Path(__file__).parent / "test_manual.c").read_text()

numbers = Counter()
strings = []
for block in pages.blocks("c"):
    if block.quoted_file or "int main(" in block.text:
        continue

    numbers[block.page] += 1
    name = f"{block.page.stem}_{numbers[block.page]}"
    if f'"{name}.fragment"' not in test and f"{name.upper()}_TEXT" not in test:
        sys.exit(f"test_manual.c does not use fragment {numbers[block.page]} of {block.page}")

    (header.parent / f"{name}.fragment").write_text(block.text)
    strings.append(f"#define {name.upper()}_TEXT {json.dumps(block.text)}\n")

header.write_text("".join(strings))
