"""Runs the programs of docs/examples, which are in the folder LANEWISE_EXAMPLES, for tests."""

import ast
import os
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

CODES = {"<i4": "i", "<i8": "q", "<u4": "I", "<u8": "Q", "<f2": "e", "<f4": "f", "<f8": "d"}


def load(path: Path) -> list[Any]:
    """The elements of a .npy file in C order. A struct without padding is a flat tuple."""
    contents = path.read_bytes()
    start = 10 + int.from_bytes(contents[8:10], "little")
    dtype = ast.literal_eval(contents[10:start].decode())["descr"]
    if isinstance(dtype, str):
        return [element for (element,) in struct.iter_unpack("<" + CODES[dtype], contents[start:])]

    codes = "".join(CODES[field[1]] * (field[2][0] if field[2:] else 1) for field in dtype)
    return list(struct.iter_unpack("<" + codes, contents[start:]))


def save(path: Path, dtype: str, elements: Sequence[float]) -> None:
    header = repr({"descr": dtype, "fortran_order": False, "shape": (len(elements),)}).ljust(117)
    data = struct.pack(f"<{len(elements)}{CODES[dtype]}", *elements)
    path.write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header.encode() + b"\n" + data)


def numbers(output: str, pattern: str) -> list[float]:
    """The numbers for which `pattern` has a #, in all its matches."""
    expression = re.escape(pattern).replace(r"\#", r"(-?\d[\d.e+-]*)")
    found = [float(n) for match in re.finditer(expression, output) for n in match.groups()]
    assert found, f"no {pattern!r} in:\n{output}"
    return found


class ExampleTest(unittest.TestCase):
    program = ""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def launch(self, status: int, variables: Mapping[str, str], **options: object) -> str:
        command = [f"{os.environ['LANEWISE_EXAMPLES']}/{self.program}", f"output={self.folder}"]
        command += [f"{name}={value}" for name, value in options.items()]
        done = subprocess.run(
            command, env={**os.environ, **variables}, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout if status == 0 else done.stderr

    def output_of(self, **options: object) -> str:
        return self.launch(0, {}, **options)

    def error_of(self, **options: object) -> str:
        return self.launch(1, {}, **options)

    def saved(self, name: str) -> list[Any]:
        return load(self.folder / f"{name}.npy")


def with_capability(setting: str) -> dict[str, str]:
    settings = filter(None, [os.environ.get("LANEWISE_CAPABILITIES"), setting])
    return {"LANEWISE_CAPABILITIES": ",".join(settings)}


def main(cases: type[ExampleTest]) -> None:
    """Marks each case as cmocka does, which is what the summaries count."""
    has_failed = False
    for method in unittest.defaultTestLoader.getTestCaseNames(cases):
        name = method.removeprefix("test_")
        print(f"[ RUN      ] {name}", flush=True)
        result = unittest.TestResult()
        cases(method).run(result)

        for _, text in result.errors + result.failures + result.skipped:
            print(text)
        if not result.wasSuccessful():
            has_failed = True
            print(f"[  FAILED  ] {name}")
        elif result.skipped:
            print(f"[  SKIPPED ] {name}")
        else:
            print(f"[       OK ] {name}")
    sys.exit(has_failed)
