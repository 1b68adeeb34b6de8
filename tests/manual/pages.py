"""The manual's pages and their blocks of code."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCE = re.compile(r"^( *)```(\w*)(?: from=(\S+))?\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    page: Path
    language: str
    quoted_file: str | None
    text: str


def blocks(language=None):
    return [
        Block(page, found[2], found[3], textwrap.dedent(found[4]))
        for page in PAGES
        for found in FENCE.finditer(page.read_text())
        if language in (None, found[2])
    ]
