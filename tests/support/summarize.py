#!/usr/bin/env python3
"""Reads Meson's testlog.json, shows what failed or was skipped, and counts the cmocka cases."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

MARK = re.compile(r"\[ *(RUN|OK|SKIPPED) *\] (\w+)$", re.MULTILINE)


def outcomes_of_cases(output: str) -> list[tuple[str, str]]:
    """A case that started and never said otherwise has failed, maybe by ending its program."""
    cases: list[tuple[str, str]] = []
    for mark, name in MARK.findall(output):
        if mark == "RUN":
            cases.append((name, "failed"))
        elif cases and cases[-1][0] == name:
            cases[-1] = (name, "passed" if mark == "OK" else "skipped")
    return cases


def summarize_program(name: str, result: str, output: str, errors: str) -> Counter[str]:
    if result == "SKIP":
        print(f"skipped: {name}: {output.strip()}")
        return Counter(skipped=1)

    cases = outcomes_of_cases(output)
    for case, outcome in cases:
        if outcome == "skipped":
            print(f"skipped: {name}: {case}")

    counts = Counter(outcome for _, outcome in cases)
    if result != "OK":
        print(f"\n---- {name}: {result}\n{output}{errors}")
        counts["failed"] = max(counts["failed"], 1)
    return counts or Counter(passed=1)


def summarize(log: Path) -> bool:
    counts: Counter[str] = Counter()
    for line in log.read_text().splitlines():
        run = json.loads(line)
        counts += summarize_program(
            run["name"], run["result"], run.get("stdout") or "", run.get("stderr") or ""
        )

    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return counts["failed"] == 0 and counts["passed"] > 0


if __name__ == "__main__":
    sys.exit(0 if summarize(Path(sys.argv[1])) else 1)
