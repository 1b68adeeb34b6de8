#!/usr/bin/env python3
"""Times the programs of NPBench (github.com/spcl/npbench) on Lanewise and on its peers.

Lanewise, NumPy and CuPy run the unchanged *_numpy.py files, and JAX runs *_jax.py with float64.
Numba, which runs only if --libraries names it, has versions of its own too.
"recorded" is Lanewise with one time step in `lanewise.record`. A time covers the call and the wait
for its results, after one warm-up. That warm-up is the first run, and has an empty cache.

Each program has a process for each library. Those that fit in memory together warm up side by
side, which makes the first runs' times rough unless --jobs is 1. Then each is timed alone, when
no process compiles in the background.
LANEWISE_BACKEND picks the device. The exit code is 1 if Lanewise failed or gave a wrong result.
"""

import argparse
import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from libraries import LIBRARIES, OURS
from report import Record, Row, figure, is_bad, judge, print_report
from steps import COUNTERS
from suite import Program, choose, has_inputs, input_bytes

HERE = Path(__file__).resolve().parent
GIB = 1 << 30

# A process holds its context, the inputs, a copy of them, its results and its temporaries.
PROCESS_BYTES = {"gpu": 0.75 * GIB, "cpu": 0.25 * GIB}
COPIES_OF_INPUTS = 3.5


class Process:
    """A worker.py, whose answers and failure gather in `record`."""

    def __init__(self, command: list[str], environment: dict[str, str], record: Record) -> None:
        self.record = record
        self.errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self.child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            env=environment,
            start_new_session=True,
            text=True,
        )

    def kill(self) -> None:
        if self.child.poll() is None:
            os.killpg(self.child.pid, signal.SIGKILL)

    def is_compiling(self) -> bool:
        threads = Path(f"/proc/{self.child.pid}/task").glob("*/comm")
        try:
            return any(name.read_text() == "lanewise-build\n" for name in threads)
        except OSError:
            return self.child.poll() is None

    def settle(self, seconds: float) -> None:
        """Waits for its compiles in the background, which would slow whatever is timed next."""
        deadline = time.monotonic() + seconds
        while self.is_compiling() and time.monotonic() < deadline:
            time.sleep(0.02)

    def complaint(self) -> str:
        self.kill()
        self.child.wait()
        self.errors.seek(0)
        lines = self.errors.read().strip().splitlines()
        return f"exit code {self.child.returncode}: {' | '.join(lines[-3:])[-400:]}"

    def ask(self, command: str, seconds: float) -> None:
        if "failure" in self.record:
            return
        with contextlib.suppress(BrokenPipeError):
            os.write(self.child.stdin.fileno(), f"{command}\n".encode())

        if not select.select([self.child.stdout], [], [], seconds)[0]:
            self.kill()
            self.record["failure"] = f"{command}: stopped after {seconds:.0f} s"
            return
        try:
            self.record.update(json.loads(self.child.stdout.readline()))
        except ValueError:
            self.record["failure"] = f"{command}: {self.complaint()}"


class Run:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.started = time.monotonic()
        self.processes: dict[tuple[Program, str], Process] = {}
        self.kept = json.loads(options.kept.read_text())["programs"] if options.kept else {}
        self.rows: dict[str, Row] = {}

        calls = self.run_script("call_costs.py")
        if calls.returncode != 0:
            sys.exit(f"Lanewise does not run here:\n{calls.stderr}")
        self.report = {"calls": json.loads(calls.stdout), "programs": self.rows}

        self.place = "gpu" if self.report["calls"]["device"].startswith("cuda") else "cpu"
        peers = [] if options.kept else ["CuPy" if self.place == "gpu" else "NumPy", "JAX"]
        self.libraries = options.libraries or [*OURS, *peers]

    def announce(self, text: str) -> None:
        print(f"{time.monotonic() - self.started:5.0f} s  {text}", file=sys.stderr, flush=True)

    def seconds_left(self) -> float:
        """For one step of one process."""
        overall = self.options.deadline - (time.monotonic() - self.started)
        return max(min(self.options.timeout, overall), 0)

    def environment(self) -> dict[str, str]:
        """In a bundle, the package is beside this folder."""
        paths = [os.environ.get("PYTHONPATH", ""), str(HERE.parent / "python")]
        return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}

    def run_script(self, name: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(HERE / name), *arguments]
        try:
            return subprocess.run(
                command,
                env=self.environment(),
                capture_output=True,
                text=True,
                timeout=self.seconds_left(),
            )
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 1, "", "it took too long")

    # Inputs

    def inputs_of(self, program: Program) -> Path:
        return (self.options.inputs or self.scratch) / f"{program.name}-{program.preset}"

    def arguments_of(self, program: Program) -> list[str]:
        return [str(program.npbench), program.name, program.preset, str(self.inputs_of(program))]

    def make_inputs(self, program: Program) -> None:
        if not has_inputs(self.inputs_of(program)):
            maker = self.run_script("worker.py", *self.arguments_of(program))
            if maker.returncode != 0:
                self.announce(f"{program} has no inputs: {maker.stderr.strip()[-200:]}")

    # Batches of processes

    def libraries_of(self, program: Program) -> list[str]:
        return [each for each in self.libraries if each != "recorded" or program.name in COUNTERS]

    def batches(self, programs: list[Program]) -> Iterator[list[Program]]:
        """Small inputs come first, so the long loops, which have those, warm up side by side."""
        host_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        usual = 70 * GIB if self.place == "gpu" else host_bytes / 2
        limit = self.options.memory * GIB if self.options.memory else usual

        sizes = {program: input_bytes(self.inputs_of(program)) for program in programs}
        batch: list[Program] = []
        used = 0.0
        for program in sorted(programs, key=sizes.__getitem__):
            each = PROCESS_BYTES[self.place] + COPIES_OF_INPUTS * sizes[program]
            needed = each * len(self.libraries_of(program))
            if batch and used + needed > limit:
                yield batch
                batch, used = [], 0.0
            batch.append(program)
            used += needed
        yield batch

    def warm(self, program: Program, library: str) -> None:
        caches = self.scratch / f"caches-{program.name}-{program.preset}-{library}"
        environment = self.environment() | {
            "LANEWISE_CACHE_DIR": str(caches / "lanewise"),
            "CUDA_CACHE_PATH": str(caches / "cuda"),
            "POCL_CACHE_DIR": str(caches / "pocl"),
            "CUPY_CACHE_DIR": str((self.options.inputs or self.scratch) / "cupy"),
            "JAX_ENABLE_COMPILATION_CACHE": "false",
            "JAX_PLATFORMS": "cuda" if self.place == "gpu" else "cpu",
            "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
        }
        command = [sys.executable, str(HERE / "worker.py"), *self.arguments_of(program), library]
        process = Process(command, environment, self.rows[str(program)][library])
        self.processes[program, library] = process
        process.ask("warm", self.seconds_left())
        process.settle(self.seconds_left())

    def time(self, program: Program) -> None:
        figures = []
        for library in self.libraries_of(program):
            process = self.processes[program, library]
            process.ask("time", self.seconds_left())
            process.settle(self.seconds_left())
            outcome = process.record.get("failure") or f"{figure(process.record['ms'])} ms"
            figures.append(f"{library} {outcome}")
        self.announce(f"{program!s:<20} {', '.join(figures)}")

    def check(self, process: Process) -> None:
        process.ask("check", self.seconds_left())
        process.kill()

    def stop(self) -> None:
        for process in list(self.processes.values()):
            process.kill()
        while self.processes:
            self.processes.popitem()[1].child.wait()

    def run_batch(self, batch: list[Program], pool: ThreadPoolExecutor) -> None:
        for program in batch:
            kept = self.kept.get(str(program), {})
            row = {library: record for library, record in kept.items() if library not in OURS}
            self.rows[str(program)] = row | {each: {} for each in self.libraries_of(program)}

        jobs = [(program, library) for program in batch for library in self.libraries_of(program)]
        self.announce(f"warming {len(jobs)} processes")
        list(pool.map(lambda job: self.warm(*job), jobs))
        for program in batch:
            self.time(program)
            self.save()

        list(pool.map(self.check, self.processes.values()))
        self.stop()
        for program in batch:
            judge(program, self.rows[str(program)])
        self.save()

    def save(self) -> None:
        if self.options.json:
            self.options.json.write_text(json.dumps(self.report) + "\n")

    def run(self) -> None:
        words = self.options.programs or [self.place]
        try:
            programs = choose(self.options.npbench.resolve(), words, self.options.preset)
        except ValueError as error:
            sys.exit(str(error))

        pool = ThreadPoolExecutor(self.options.jobs)
        try:
            self.announce(f"making the inputs of {len(programs)} programs")
            list(pool.map(self.make_inputs, programs))
            for batch in self.batches([each for each in programs if self.libraries_of(each)]):
                self.run_batch(batch, pool)
            self.announce("done")
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            self.stop()


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("npbench", type=Path, help="the folder that holds NPBench")
    add("programs", nargs="*", help="NAME, NAME:PRESET, or the lists gpu, cpu and all")
    add("--preset", help="S, M, L or paper, in place of each program's usual one")
    add("--libraries", nargs="+", choices=LIBRARIES, help="only these")
    add("--json", type=Path, metavar="FILE", help="write the results here too, as they come")
    add("--kept", type=Path, metavar="FILE", help="take the peers' results from an earlier --json")
    add("--inputs", type=Path, metavar="FOLDER", help="keep the inputs here for later runs")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="warm-ups at once")
    add("--memory", type=float, metavar="GIB", help="to fill (70 on a GPU, half of the host's)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each step (60)")
    add("--deadline", type=float, default=3600, metavar="SECONDS", help="for the whole run")
    return parser.parse_intermixed_args()


def scratch_parent() -> str | None:
    """Memory, if it has room for the inputs of preset L, since a disk would be slow to fill."""
    with contextlib.suppress(OSError):
        room = os.statvfs("/dev/shm")
        if room.f_bavail * room.f_frsize > 32 * GIB and not room.f_flag & os.ST_NOEXEC:
            return "/dev/shm"
    return None


def main() -> int:
    options = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with tempfile.TemporaryDirectory(dir=scratch_parent(), ignore_cleanup_errors=True) as scratch:
        run = Run(options, Path(scratch))
        try:
            run.run()
        finally:
            if run.rows:
                print_report(run.report)

    return int(any(is_bad(row.get(ours, {})) for row in run.rows.values() for ours in OURS))


if __name__ == "__main__":
    sys.exit(main())
