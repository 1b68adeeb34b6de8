"""Runs one program on one library for run.py, or makes its inputs.

worker.py NPBENCH PROGRAM PRESET INPUTS LIBRARY   answers each command on its input with a line of
                                                  JSON: `warm`, then `time`, then `check`
worker.py NPBENCH PROGRAM PRESET INPUTS           writes the inputs into that folder
"""

import gc
import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from digests import Digests, digest_of
from libraries import LIBRARIES, Jax
from suite import Program, make_inputs, read_inputs

# A program is run again while both of these allow it. A run that compiled is not the last.
MAX_RUNS = 9
SECONDS = 0.4


class Worker:
    def __init__(self, program: Program, inputs: Path, library: str) -> None:
        self.program = program
        self.library = LIBRARIES[library]()
        self.function = self.library.load(program)[program.info["func_name"]]
        self.scalars, self.inputs = read_inputs(inputs)
        self.originals: dict[str, Any] = {}
        self.results: dict[str, Any] = {}
        self.counts: dict[str, int] = {}

    def upload(self) -> dict[str, Any]:
        return {name: self.library.upload(x) for name, x in self.inputs.items()}

    def run(self, arrays: dict[str, Any]) -> float:
        """The milliseconds of the call and of the wait for its results."""
        arguments = [(self.scalars | arrays)[name] for name in self.program.info["input_args"]]
        self.library.wait(arguments)
        before = self.library.counters()

        start = time.perf_counter()
        returned = self.function(*arguments)
        if not isinstance(returned, tuple | list):
            returned = [] if returned is None else [returned]
        self.library.wait([*returned, *arrays.values()])
        seconds = time.perf_counter() - start

        self.counts = {key: now - before[key] for key, now in self.library.counters().items()}
        self.results = {f"result {index}": each for index, each in enumerate(returned)}
        if not isinstance(self.library, Jax):
            written = self.program.info["output_args"] if returned else arrays
            self.results |= {name: arrays[name] for name in written}
        return seconds * 1e3

    def digests(self) -> Digests:
        return {
            name: digest_of(self.program, self.library.download(result))
            for name, result in self.results.items()
        }

    def warm(self) -> dict[str, Any]:
        first = {"first_ms": self.run(self.upload()), "version": self.library.version}
        first |= {"first_counters": self.counts, "first_digests": self.digests()}

        self.results = {}
        self.originals = self.upload()
        self.library.wait([*self.originals.values(), *self.copies().values()])
        gc.collect()
        return first

    def copies(self) -> dict[str, Any]:
        return {name: self.library.copy(x) for name, x in self.originals.items()}

    def time(self) -> dict[str, Any]:
        times: list[float] = []
        while len(times) < MAX_RUNS and (sum(times) < SECONDS * 1e3 or self.counts.get("compiles")):
            self.results = {}
            times.append(self.run(self.copies()))
        return {"ms": statistics.median_low(times), "runs": times, "counters": self.counts}

    def check(self) -> dict[str, Any]:
        return {"digests": self.digests()}


def main(npbench: str, name: str, preset: str, inputs: str, library: str | None = None) -> None:
    program = Program(Path(npbench), name, preset)
    if not library:
        make_inputs(program, Path(inputs))
        return

    answers, sys.stdout = sys.stdout, sys.stderr
    worker = Worker(program, Path(inputs), library)
    commands = {"warm": worker.warm, "time": worker.time, "check": worker.check}
    for line in sys.stdin:
        print(json.dumps(commands[line.strip()]()), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
