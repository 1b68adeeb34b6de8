"""api.txt, the API of the latest release, and whether a tree keeps to it."""

import inspect
import re
from inspect import Parameter
from pathlib import Path

PATH = Path(__file__).with_name("api.txt")
CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
INTRODUCTION = """\
# The API of the latest release. A line may change or go only where users gain: CHANGELOG.md then
# has an upgrade step that names it. A release writes this anew: ninja -C build update-api
"""

# The name that a line is about, by the line's kind.
SUBJECTS = re.compile(
    r"function .*?(\w+)\(|typedef .*?(lw_\w+)|(?:knows|takes|exports|environment:) (\S+)"
    r"|(?:constant|field|layout|#define|includes|def|class|tuple|attribute|exception) ([\w.]+)"
)


def read() -> list[str]:
    return [line for line in PATH.read_text().splitlines() if line and not line.startswith("#")]


def part_of(line: str) -> str:
    return line.partition(": ")[0]


def write(lines: list[str]) -> None:
    parts = dict.fromkeys(map(part_of, lines))
    blocks = ("".join(f"{line}\n" for line in lines if part_of(line) == part) for part in parts)
    PATH.write_text("\n".join([INTRODUCTION, *blocks]))


def _parameters(signature: str) -> dict[str, Parameter]:
    return dict(inspect.signature(eval(f"lambda {signature}: None")).parameters)


def _takes_every_call(old: str, new: str) -> bool:
    """Whether each call that fits the old parameters means the same to the new ones."""
    before, now = _parameters(old), _parameters(new)
    for place, each in enumerate(before.values()):
        in_place = [*now.values(), None][min(place, len(now))]
        same = now.get(each.name) if each.kind is each.KEYWORD_ONLY else in_place
        if not same or same.kind not in (each.kind, each.POSITIONAL_OR_KEYWORD):
            return False
        if each.kind is not each.POSITIONAL_ONLY and same.name != each.name:
            return False
        if each.default not in (each.empty, same.default):
            return False

    def count_required(parameters: dict[str, Parameter]) -> int:
        return sum(each.default is each.empty for each in parameters.values())

    return count_required(now) <= count_required(before)


def _has_grown(old: str, new: str) -> bool:
    """A struct that starts with its size may get larger, and a Python call take more."""
    if size := re.fullmatch(r"(.* has )(\d+)( bytes and may grow)", old):
        now = re.fullmatch(rf"{re.escape(size[1])}(\d+){size[3]}", new)
        return now is not None and int(now[1]) > int(size[2])

    call = re.fullmatch(r"(python: (?:def|class) [\w.]+\()(.*)\)", old)
    if not call or not new.startswith(call[1]):
        return False
    return _takes_every_call(call[2], new[len(call[1]) : -1])


def broken(promised: list[str], present: list[str]) -> list[str]:
    gone = (old for old in promised if old not in present)
    return [old for old in gone if not any(_has_grown(old, new) for new in present)]


def upgraded_names(changelog: str) -> set[str]:
    """What stands in backticks in those entries of the newest section that have an upgrade step."""
    entries = changelog.split("\n## ")[1].split("\n- ")
    steps = (entry for entry in entries if "**Upgrade:**" in entry)
    return {name for step in steps for name in re.findall(r"`([\w.]+)`", step)}


def unannounced(lines: list[str], changelog: str) -> list[str]:
    announced = upgraded_names(changelog)
    subjects = ((line, SUBJECTS.search(line)) for line in lines)
    return [line for line, found in subjects if not (found and announced & set(found.groups()))]
