#!/usr/bin/env python3
"""Runs each kind of GPU kernel on Oclgrind, which interprets it and reports races, accesses outside
a buffer, and barriers that only a part of a group reaches. The results must equal the host's.

LANEWISE_CAPABILITIES and LANEWISE_TUNING give the kernels their shapes, in tiles so tiny that these
sizes take several groups. Lanes talk through local memory here: Oclgrind has no shuffles.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

IS_CHAINED = "groups_keep_running=1" in os.environ["LANEWISE_CAPABILITIES"]
ON_HOST = {"LANEWISE_BACKEND": "host", "LANEWISE_CAPABILITIES": "", "LANEWISE_TUNING": ""}
SKIPPED = 77

# Oclgrind misreads some of what LLVM's optimiser and inliner make, such as integers of two bits.
# It runs groups in their order, so on one thread no group of a chain has to wait.
OCLGRIND = {
    "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable -Dalways_inline=unused -fno-caret-diagnostics",
    "OCLGRIND_DATA_RACES": "1",
    "OCLGRIND_MAX_ERRORS": str(2**30),
    "OCLGRIND_NUM_THREADS": "1",
    "LANEWISE_BACKEND": "opencl:0",
}


class Run(NamedTuple):
    formula: str
    shape: tuple[int, ...]  # Of x, which is random uint32 words.
    plan: str = ""  # Words of the explanation, which show that the intended kernel is taken.


CASES = {
    "long_rows_scan": [
        # This fills three levels of a chain's tree.
        Run("cumsum(x, dtype=uint32)", (5003,), "chained chunks" if IS_CHAINED else "launch 3"),
        Run("cumsum(x, axis=1, exclusive=True, reverse=True)", (2, 701)),
        Run("cumulative_max(x, axis=0)", (301, 3)),
        Run("cumsum(x, flags=x % 32 == 1)", (1001,)),
    ],
    "short_rows_scan": [
        Run("cumsum(x, axis=1)", (19, 13)),
        Run("cumsum(x, axis=0)", (23, 44)),
        Run("x ^ cumsum(x > 2**31, axis=1, dtype=uint32)", (3, 192)),
    ],
    "rows_and_columns_reduce": [
        Run("sum(x)", (5003,), "launch 2"),
        Run("argmax(x, axis=1)", (3, 301)),
        Run("sum(x, axis=1)", (19, 21)),
        Run("min(x, axis=0)", (301, 3)),
        Run("sum(x, axis=0)", (50, 44)),
    ],
    "totals_come_back_over_their_rows": [
        Run("x - sum(x - max(x, axis=1, keepdims=True), axis=1, keepdims=True)", (5, 30)),
    ],
    "a_transpose_goes_through_local_memory": [
        Run("x.T + 1", (37, 35), "crossed[TILE_OUTER * (TILE_ALONG + 1)];"),
        Run("x.T + x", (36, 36)),
    ],
    "values_scatter_to_places_that_repeat": [
        Run("scatter(x[:50], x % 50, x)", (150,)),
        Run("scatter(x[:50], x % 50, x, op='max')", (150,)),
        Run("scatter(x[:50], x % 50, x, op='prod')", (150,)),
    ],
    "bins_gather_in_local_memory": [
        Run("bincount(x % 97, capacity=97)", (2001,)),
        Run("scatter(x[:50], x % 50, x | 1, op='prod')", (2001,)),
    ],
    "masks_filter": [
        Run("x[x % 3 == 0]", (1001,)),
        Run("partition_by_mask(x, x % 3 == 0)", (701,)),
    ],
    "rows_of_every_length_sort": [
        Run("sort(x)", (9, 5)),
        Run("argsort(uint16(x))", (5, 17)),
        Run("sort(x)", (203,)),
        Run("argsort(uint16(x))", (2, 101)),
    ],
    "rows_of_every_length_are_selected_from": [
        Run("argpartition(x % 4, 2)", (9, 5)),
        Run("top_k(uint16(x), 9, sorted=False)[1]", (5, 37)),
        Run("partition(uint16(x % 300), 70)", (203,)),
    ],
}


def evaluate(*arguments: str, given: bytes = b"", **variables: str) -> bytes:
    command = [os.environ["LANEWISE_CLI"], "eval", *arguments]
    environment = os.environ | variables
    return subprocess.check_output(command, input=given, env=environment)


def is_between_signals(report: str) -> bool:
    """The tiles of a chained sort talk through volatile words, each of which is a whole message and
    orders no other access: see kernels/sort/device/chain.h. Oclgrind knows only atomics for that.
    """
    volatile_accesses = re.findall(r"\b(?:load|store) volatile\b", report)
    return "data race at global memory" in report and len(volatile_accesses) == 2


def faults_of(run: Run, log: Path) -> list[str]:
    x = evaluate(f"random_bits({run.shape}, seed=1, dtype=uint32)", "-o", "-", **ON_HOST)
    expected = evaluate(run.formula, "x=-", "-o", "-", given=x, **ON_HOST)

    result = evaluate(run.formula, "x=-", "-o", "-", given=x, OCLGRIND_LOG=str(log))
    reports = re.split(r"\n(?=\S)", log.read_text())
    faults = [report for report in reports if report.strip() and not is_between_signals(report)]

    if result != expected:
        faults.append("The result differs from the host's.")
    if run.plan and run.plan.encode() not in evaluate(run.formula, "x=-", "--source", given=x):
        faults.append(f'The plan does not say "{run.plan}".')
    return faults


def passes(run: Run) -> bool:
    # Oclgrind itself makes the log, so one that is missing means that it has not run.
    with tempfile.TemporaryDirectory() as folder:
        faults = faults_of(run, Path(folder, "log"))
    if faults:
        print(
            f"{run.formula} of shape {run.shape} has {len(faults)} faults:", *faults[:3], sep="\n"
        )
    return not faults


def case_passes(name: str) -> bool:
    """Marks the case as cmocka does, which is what the summaries count."""
    print(f"[ RUN      ] {name}", flush=True)
    has_passed = all(passes(run) for run in CASES[name])
    print(f"[       OK ] {name}" if has_passed else f"[  FAILED  ] {name}", flush=True)
    return has_passed


def find_oclgrind_driver() -> Path | None:
    program = shutil.which("oclgrind")
    folders = [Path(program).parents[1] / "lib" / below for below in ("", "oclgrind") if program]
    return next((file for folder in folders for file in folder.glob("liboclgrind-rt-icd.so")), None)


def main() -> int:
    driver = find_oclgrind_driver()
    if not driver:
        print("Oclgrind is missing")
        return SKIPPED

    # Oclgrind crashes if two threads compile at once, as they do with a second processor.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ.update(OCLGRIND, OCL_ICD_VENDORS=str(driver))
    outcomes = [case_passes(name) for name in sys.argv[1:] or CASES]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
