"""Runs one Python library for compare.py, and prints a line of JSON for each row.

peer_worker.py LIBRARY gpu|cpu LOG2 time               waits for the end of its input first
peer_worker.py LIBRARY gpu|cpu LOG2 warm PART COUNT    fills the library's cache of kernels
"""

import json
import math
import statistics
import sys
import time
from typing import Any

from peer_inputs import Array, operands_of
from peer_libraries import LIBRARIES, NumPy, Work

# As in `lanewise bench`. A slow row gets fewer batches, down to the one run that showed it slow.
BATCH_COUNT = 7
BATCH_SECONDS = 0.02
MAX_BATCH_RUNS = 200
ROW_SECONDS = 0.25


class Worker:
    def __init__(self, library: NumPy, log2_size: int) -> None:
        self.library = library
        self.log2_size = log2_size
        self.inputs: dict[str, Array] = {}

    def operands(self, row: str) -> list[Array]:
        views = []
        for name, shape in operands_of(row, self.log2_size):
            if name not in self.inputs:
                self.inputs[name] = self.library.make_input(name, 1 << self.log2_size)
            views.append(self.library.view(self.inputs[name], shape))

        self.library.wait(views)
        return views

    def time_batch(self, work: Work, operands: list[Array], runs: int) -> float:
        start = time.perf_counter()
        for _ in range(runs - 1):
            work(*operands)
        self.library.wait(work(*operands))
        return (time.perf_counter() - start) / runs

    def first_run(self, work: Work, operands: list[Array]) -> float:
        result = work(*operands)
        sample = self.library.sample(result[-1] if isinstance(result, tuple | list) else result)
        self.library.wait(result)
        return sample

    def measure(self, row: str, work: Work) -> dict[str, float]:
        operands = self.operands(row)
        sample = self.first_run(work, operands)
        estimate = self.time_batch(work, operands, 1)

        runs = min(math.ceil(BATCH_SECONDS / estimate), MAX_BATCH_RUNS)
        count = min(int(ROW_SECONDS / (estimate * runs)), BATCH_COUNT)
        times = [self.time_batch(work, operands, runs) for _ in range(count)]
        return {"ms": statistics.median(times or [estimate]) * 1e3, "sample": sample}

    def warm(self, row: str, work: Work) -> dict[str, float]:
        """Keeps no memory, since many do this at once."""
        try:
            self.first_run(work, self.operands(row))
        finally:
            self.inputs.clear()
        return {}


def print_record(peer: str, **fields: Any) -> None:
    print(json.dumps({"peer": peer, **fields}), flush=True)


def reason_of(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0][:200]


def main(
    peer: str, place: str, log2_size: str, mode: str, part: str = "0", count: str = "1"
) -> None:
    try:
        library = LIBRARIES[peer](place == "gpu")
        rows = list(library.rows().items())[int(part) :: int(count)]
    except Exception as error:
        print_record(peer, failure=reason_of(error))
        return

    print_record(peer, version=library.version, rows=[row for row, _ in rows])
    if mode == "time":
        sys.stdin.read()

    worker = Worker(library, int(log2_size))
    run_row = worker.measure if mode == "time" else worker.warm
    for row, work in rows:
        try:
            with library.running(row):
                print_record(peer, row=row, **run_row(row, work))
        except Exception as error:
            print_record(peer, row=row, failure=reason_of(error))
        library.trim()


if __name__ == "__main__":
    main(*sys.argv[1:])
