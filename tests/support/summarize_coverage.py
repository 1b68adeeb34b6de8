#!/usr/bin/env python3
"""Prints how many of each folder's lines have run, by gcov's counts, and lists the rest in a file.
Fails if a folder is under the least share.

Usage: summarize_coverage.py BUILD_FOLDER LEAST_PERCENT FOLDER...
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Line = tuple[Path, int]


def count_runs(build: Path, folders: list[str]) -> Counter[Line]:
    """A header's line has run if it has in any object that holds it."""
    notes = [str(file) for folder in folders for file in (build / folder).rglob("*.gcno")]
    command = ["gcov", "--json-format", "--stdout", *notes]

    runs: Counter[Line] = Counter()
    for report in subprocess.check_output(command, stderr=subprocess.DEVNULL).splitlines():
        for file in json.loads(report)["files"]:
            path = (build / file["file"]).resolve()
            if any(path.is_relative_to(ROOT / folder) for folder in folders):
                for line in file["lines"]:
                    runs[path.relative_to(ROOT), line["line_number"]] += line["count"]
    return runs


def summarize(build: Path, least_percent: float, folders: list[str]) -> bool:
    runs = count_runs(build, folders)
    unreached = build / "unreached.txt"
    unreached.write_text("".join(f"{a}:{b}\n" for a, b in sorted(runs) if not runs[a, b]))
    print(f"The lines that no test has reached are in {unreached}.")

    parts = {name: [runs[line] for line in runs if line[0].parts[0] == name] for name in folders}
    parts["together"] = list(runs.values())

    percents = []
    for name, counts in parts.items():
        reached = len(counts) - counts.count(0)
        percents.append(100 * reached / len(counts))
        verdict = "" if percents[-1] >= least_percent else f", under {least_percent:g}%"
        print(f"{name:<9}{percents[-1]:5.1f}%  {reached:5} of {len(counts):5} lines{verdict}")
    return min(percents) >= least_percent


if __name__ == "__main__":
    sys.exit(0 if summarize(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]) else 1)
