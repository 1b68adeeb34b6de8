#!/usr/bin/env python3
"""Runs pytest on the folder `python` beside this file. Arguments go to pytest.

Each case is marked as cmocka does it, which is what the summaries count.
"""

import re
import sys
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

EXIT_SKIPPED = 77
LABELS = {
    "started": "[ RUN      ]",
    "passed": "[       OK ]",
    "skipped": "[  SKIPPED ]",
    "failed": "[  FAILED  ]",
}


class Marks:
    def __init__(self):
        self.outcomes = defaultdict(set)  # By case, since pytest-xdist runs several at once.

    def mark(self, outcome, nodeid):
        name = re.sub(r"\W+", "_", nodeid.rpartition("python/")[2])
        print(LABELS[outcome], name, flush=True)

    def pytest_runtest_logstart(self, nodeid):
        self.mark("started", nodeid)

    def pytest_runtest_logreport(self, report):
        self.outcomes[report.nodeid].add(report.outcome)

    def pytest_runtest_logfinish(self, nodeid):
        outcomes = self.outcomes.pop(nodeid, ())
        worst = (outcome for outcome in ("failed", "skipped") if outcome in outcomes)
        self.mark(next(worst, "passed"), nodeid)

    def pytest_collectreport(self, report):
        if report.skipped:
            self.mark("started", report.nodeid)
            self.mark("skipped", report.nodeid)

    def pytest_report_teststatus(self, report):
        """Leaves out pytest's own letter for each case."""
        is_counted = report.when == "call" or not report.passed
        return report.outcome if is_counted else "", "", ""


def main():
    missing = [name for name in ("pytest", "numpy", "ml_dtypes") if not find_spec(name)]
    if sys.version_info < (3, 11):  # noqa: UP036 - a bundle runs on any host.
        missing.append("Python 3.11")
    if missing:
        print(f"{sys.executable} lacks {', '.join(missing)}")
        return EXIT_SKIPPED

    import pytest

    folder = Path(__file__).with_name("python")
    options = ["--quiet", "--tb=short", "-rN", *sys.argv[1:]]
    return pytest.main([str(folder), *options], plugins=[Marks()])


if __name__ == "__main__":
    sys.exit(main())
