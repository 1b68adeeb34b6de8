#!/usr/bin/env python3
"""Times the rows of `lanewise bench` in Lanewise and in its peers, in one run.

All get the same inputs and are timed alike: the median of several batches, with one wait for each
batch and with the allocation of the result included. An element of each peer's result is compared
with Lanewise's, which `lanewise bench` has checked. LANEWISE_BACKEND picks the device; the peers
are CUB, CuPy, PyTorch and JAX beside a GPU, and NumPy and PyOpenCL beside a CPU.

Each peer has a process of its own and a time limit. One that is missing or fails is reported, and
the others go on. The exit code is 1 if Lanewise or a program that checks it has failed.
"""

import argparse
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO

from peer_inputs import SMALL_ROW
from peer_report import Findings, Record, make_report, print_report

HERE = Path(__file__).resolve().parent
GPU_PEERS = ["CUB", "CuPy", "PyTorch", "torch.compile", "JAX"]
CPU_PEERS = ["NumPy", "PyOpenCL"]

# Among so many processes a library's compiles are spread, on a host with 16 cores.
WARMING_PROCESSES = {"torch.compile": 8, "JAX": 4, "CuPy": 2}


class Process:
    """A program whose output is kept, even if it has to be stopped."""

    def __init__(self, command: list[str | Path], environment: dict[str, str]) -> None:
        self.output: IO[str] = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.errors: IO[str] = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=self.output,
            stderr=self.errors,
            env=os.environ | environment,
            start_new_session=True,
        )

    def stop(self) -> None:
        if self.child.poll() is None:
            os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()

    def finish(self, seconds: float) -> tuple[str, str | None]:
        """Closes its input and waits. Gives its output, and why it failed if it did."""
        failure = None
        try:
            self.child.communicate(timeout=max(seconds, 0))
        except subprocess.TimeoutExpired:
            self.stop()
            failure = f"stopped after {seconds:.0f} s"

        self.output.seek(0)
        self.errors.seek(0)
        if self.child.returncode != 0 and not failure:
            complaint = self.errors.read().strip().rpartition("\n")[2]
            failure = f"exit code {self.child.returncode}: {complaint}"
        return self.output.read(), failure


class Comparison:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.processes: list[Process] = []
        self.found = Findings()
        self.has_failed = False
        self.started = time.monotonic()

    def stop(self) -> None:
        for process in self.processes:
            process.stop()

    def announce(self, step: str) -> None:
        print(f"{time.monotonic() - self.started:5.0f} s  {step}", file=sys.stderr, flush=True)

    def locate(self, name: str) -> Path | None:
        """In a build folder, a bundle or an installation."""
        places = (
            self.options.build / each / name for each in ("bin", "lib", "tools", "tests/peers", "")
        )
        return next((path for path in places if path.is_file()), None)

    def start(self, *command: str | Path, **environment: str) -> Process:
        self.processes.append(Process(list(command), environment))
        return self.processes[-1]

    def gather(self, name: str, process: Process) -> str:
        """Takes the records among its output, which it returns."""
        self.announce(name)
        output, failure = process.finish(self.options.timeout)
        for line in output.splitlines():
            if line.startswith('{"peer"') and line.endswith("}"):
                self.found.add(json.loads(line))
        if failure:
            self.found.failures.append(f"{name}: {failure}")
        return output

    def gather_ours(self, name: str, *command: str | Path, **environment: str) -> str:
        process = self.start(*command, **environment)
        output = self.gather(name, process)
        self.has_failed |= process.child.returncode != 0
        return output

    def run_program(self, name: str, *arguments: str) -> str:
        program = self.locate(name)
        if program:
            return self.gather_ours(name, program, *arguments)

        self.found.failures.append(f"{name}: not found in {self.options.build}")
        return ""

    # The Python peers

    def start_worker(self, peer: str, *arguments: str, **environment: str) -> Process:
        """Caches are new, so a run does not depend on those before it."""
        return self.start(
            sys.executable,
            HERE / "peer_worker.py",
            peer,
            *arguments,
            CUPY_CACHE_DIR=str(self.scratch / "cupy"),
            TORCHINDUCTOR_CACHE_DIR=str(self.scratch / "inductor"),
            TORCHINDUCTOR_COMPILE_THREADS="1",
            JAX_COMPILATION_CACHE_DIR=str(self.scratch / "jax"),
            JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS="0",
            JAX_PERSISTENT_CACHE_MIN_ENTRY_SIZE_BYTES="-1",
            XLA_PYTHON_CLIENT_PREALLOCATE="false",
            **environment,
        )

    def warm_up(self, peers: list[str], *arguments: str) -> None:
        """What fails or is late here is only compiled again when it is timed."""
        self.announce("compiling")
        processes = []
        for peer in peers:
            count = -(-WARMING_PROCESSES.get(peer, 0) * min(os.cpu_count() or 1, 16) // 16)
            for part in range(count):
                mode = ("warm", str(part), str(count))
                unpooled = {"XLA_PYTHON_CLIENT_ALLOCATOR": "platform"}
                processes.append(self.start_worker(peer, *arguments, *mode, **unpooled))

        deadline = time.monotonic() + self.options.timeout * 0.75
        for process in processes:
            process.finish(deadline - time.monotonic())

    def time_libraries(self, peers: list[str], on_gpu: bool, log2_size: str) -> None:
        """Workers wait for their turn, so beside a GPU their slow imports can overlap."""
        arguments = ("gpu" if on_gpu else "cpu", log2_size)
        early = {peer: self.start_worker(peer, *arguments, "time") for peer in peers if on_gpu}
        self.warm_up(peers, *arguments)

        for peer in peers:
            self.gather(peer, early.get(peer) or self.start_worker(peer, *arguments, "time"))

    # Lanewise

    def is_on_gpu(self) -> bool:
        listing = json.loads(self.run_program("lanewise", "devices", "--json") or "[]")
        return any(device.get("selected") and device.get("gpu") for device in listing)

    def time_suite(self) -> Record:
        size = ["--size", str(self.options.size)] if self.options.size else []
        output = self.run_program("lanewise", "bench", "--json", *size)
        if not output:
            sys.exit("\n".join(self.found.failures))

        suite: Record = json.loads(output)
        return suite

    def time_small_operation(self) -> None:
        figures = re.search(
            rf"{SMALL_ROW} +(\S+) us +bare +(\S+) us", self.run_program("bare_driver")
        )
        for peer, us in zip(
            ("Lanewise", "bare launch"), figures.groups() if figures else (), strict=False
        ):
            self.found.add({"peer": peer, "row": f"{SMALL_ROW}, from C", "ms": float(us) / 1e3})

    def time_first_calls(self, log2_size: str) -> None:
        library = self.locate("liblanewise.so")
        if not library:
            self.found.failures.append(f"liblanewise.so: not found in {self.options.build}")
            return

        caches = {
            "LANEWISE_CACHE_DIR": str(self.scratch / "lanewise"),
            "CUDA_CACHE_PATH": str(self.scratch / "cuda"),
            "POCL_CACHE_DIR": str(self.scratch / "pocl"),
        }
        for state in ("cold", "cached"):
            command = (sys.executable, str(HERE / "first_call.py"), str(library), state, log2_size)
            self.gather_ours(f"first calls, {state}", *command, **caches)

    def run(self) -> Record:
        suite = self.time_suite()
        log2_size = str(suite["items"].bit_length() - 1)
        on_gpu = self.is_on_gpu()
        peers = self.options.peers or (GPU_PEERS if on_gpu else CPU_PEERS)

        if "CUB" in peers:
            self.run_program("cub_scan", "--rows", log2_size)
        if suite["device"].startswith("cuda"):
            self.time_small_operation()
        self.time_first_calls(log2_size)

        self.time_libraries([peer for peer in peers if peer != "CUB"], on_gpu, log2_size)
        self.announce("done")
        return make_report(suite, self.found)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path, help="a build folder or a bundle")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the report here too")
    parser.add_argument("--size", type=int, metavar="LOG2", help="as for `lanewise bench`")
    parser.add_argument("--peers", nargs="+", choices=GPU_PEERS + CPU_PEERS, help="only these")
    parser.add_argument(
        "--timeout", type=float, default=90, metavar="SECONDS", help="for each process (90)"
    )
    return parser.parse_args()


def main() -> int:
    options = read_options()
    options.build = options.build.resolve()

    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as cleanup:
        comparison = Comparison(options, Path(scratch))
        cleanup.callback(comparison.stop)
        report = comparison.run()

    if options.json:
        options.json.write_text(json.dumps(report, indent=2) + "\n")
    print_report(report)
    return int(comparison.has_failed)


if __name__ == "__main__":
    sys.exit(main())
