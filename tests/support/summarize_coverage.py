#!/usr/bin/env python3
"""Reads gcovr's CSV, and prints the line coverage of each top folder and of all together.

Usage: summarize_coverage.py FILE.csv LEAST_PERCENT
"""

import csv
import sys
from collections import Counter
from pathlib import Path


def summarize(table: Path, least_percent: float) -> bool:
    lines: Counter[str] = Counter()
    reached: Counter[str] = Counter()
    for row in csv.DictReader(table.read_text().splitlines()):
        for part in Path(row["filename"]).parts[0], "together":
            lines[part] += int(row["line_total"])
            reached[part] += int(row["line_covered"])

    percents = {part: 100 * reached[part] / lines[part] for part in sorted(lines)}
    for part, percent in percents.items():
        verdict = "" if percent >= least_percent else f", under {least_percent:g}%"
        print(f"{part:<9}{percent:5.1f}%  {reached[part]:5} of {lines[part]:5} lines{verdict}")
    return min(percents.values(), default=0) >= least_percent


if __name__ == "__main__":
    sys.exit(0 if summarize(Path(sys.argv[1]), float(sys.argv[2])) else 1)
