"""api.txt: what each release has promised, and whether a tree keeps to that."""

import re
from pathlib import Path

PATH = Path(__file__).with_name("api.txt")
INTRODUCTION = """\
# All that Lanewise has promised, under the release that first did. No line ever changes or goes.
# To add to the API, raise the version in meson.build, and run: ninja -C build update-api
"""
HEADING = "# Release "

Releases = dict[str, list[str]]


def read() -> Releases:
    sections = PATH.read_text().split(HEADING)[1:]
    blocks = ([line for line in section.splitlines() if line] for section in sections)
    return {version: lines for version, *lines in blocks}


def part_of(line: str) -> str:
    return line.partition(": ")[0]


def write(releases: Releases) -> None:
    text = INTRODUCTION
    for version, lines in releases.items():
        text += f"\n{HEADING}{version}\n"
        for part in dict.fromkeys(map(part_of, lines)):
            text += "\n" + "".join(f"{line}\n" for line in lines if part_of(line) == part)
    PATH.write_text(text)


def _has_grown(old: str, new: str) -> bool:
    """A struct that starts with its size may get larger, and a Python call more options."""
    if size := re.fullmatch(r"(.* has )(\d+)( bytes and may grow)", old):
        now = re.fullmatch(rf"{re.escape(size[1])}(\d+){size[3]}", new)
        return now is not None and int(now[1]) > int(size[2])

    if not re.fullmatch(r"python: (def|class) .*\)", old) or not new.startswith(old[:-1]):
        return False
    added = new[len(old) - 1 : -1]
    return bool(re.fullmatch(r"(, \*|, \w+=[^,]+)+", ", " + added if old.endswith("()") else added))


def broken(promised: list[str], present: list[str]) -> list[str]:
    gone = (old for old in promised if old not in present)
    return [old for old in gone if not any(_has_grown(old, new) for new in present)]


def unlisted(promised: list[str], present: list[str]) -> list[str]:
    return [line for line in present if line not in promised]
