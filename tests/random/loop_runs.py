"""Runs a random loop on NumPy, and on the library under conditions that must not change a bit."""

import faulthandler
import itertools
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import compare
import numpy as np
from programs import SECONDS_TO_SHRINK

SECONDS_FOR_A_CONDITION = 300
MOST_HELD = 6
MOST_FLUSHES = 12  # Each may cut the loop at a new place, which takes new kernels.

# For floats, as a part of the largest element. It allows for other orders of summation.
TOLERANCE = 1e-3


class ModelArray(np.ndarray):
    """NumPy does not copy a row first that it assigns to a column which crosses it."""

    def __setitem__(self, key, values):
        super().__setitem__(key, np.array(values))


def unchanged(value):
    return value


def execute(program, lw, hold=unchanged, record=None):
    """Gives the arrays that it checks. `lw` is NumPy or Lanewise."""
    checked, sizes = [], {}
    exec(program[0], sizes)
    random = np.random.default_rng(sizes["seed"])

    def elements(*shape):
        drawn = random.integers(-(2**40), 2**40, shape)
        made = (drawn if dtype == "int64" else drawn * 2.0**-40).astype(dtype)
        return made.view(ModelArray) if lw is np else lw.asarray(made)

    def at(place):
        return place % sizes["places"] * sizes["pace"]

    def window(place, length, step=1):
        if step < 0:
            return slice(at(place) + length - 1, at(place) - 1 if at(place) else None, step)
        return slice(at(place), at(place) + length * step, step)

    def check(*arrays):
        checked.extend(np.array(x) if lw is np else x.__array__(copy=True) for x in arrays)

    dtype = sizes["dtype"]
    names = {each.__name__: each for each in (elements, at, window, check)}
    names |= {"lw": lw, "hold": hold, "copy": lambda x: lw.astype(x, dtype)}
    names |= {"record": record or (unchanged if lw is np else lw.record)}
    try:
        exec(compile("\n".join(program), "<loop>", "exec"), names)
    finally:
        names.clear()
    return checked


def count_operations(program):
    """The subscripts and the library's functions that it runs, which leaves out its arithmetic."""
    count = 0

    def trace(frame, event, _):
        nonlocal count
        if frame.f_code.co_filename != "<loop>":
            return None
        line = program[frame.f_lineno - 1]
        if event == "line" and " if " not in line:
            count += line.count("[") + line.count("lw.")
        return trace

    sys.settrace(trace)
    try:
        execute(program, np)
    finally:
        sys.settrace(None)
    return count


# The conditions. Each yields what one or more runs have checked.


def plainly(program, lw):
    yield execute(program, lw)


def without_recording(program, lw):
    if "@record" in program:
        yield execute(program, lw, record=unchanged)


def with_late_releases(program, lw):
    random, held = Random(program[0]), {}

    def hold(value):
        held[random.randrange(MOST_HELD)] = value
        held.pop(random.randrange(2 * MOST_HELD), None)
        return value

    yield execute(program, lw, hold)


def with_flushes(program, lw):
    random, flushes = Random(program[0]), itertools.count()

    def hold(value):
        if random.random() < 0.03 and next(flushes) < MOST_FLUSHES:
            lw.synchronize()
        return value

    yield execute(program, lw, hold)


def in_a_small_pool(program, lw):
    """In about the smallest that it fits."""
    device, usual = lw.Device(), lw.counters()["pool_limit_bytes"]
    try:
        for doublings in itertools.count(12, 0.5):
            lw.synchronize()
            device.set_memory_limit(lw.counters()["live_bytes"] + int(2**doublings))
            try:
                yield execute(program, lw)
                return
            except MemoryError:
                device.set_memory_limit(usual)
                assert doublings < 28, "it does not fit in 256 MiB"
    finally:
        device.set_memory_limit(usual)


def in_two_threads(program, lw):
    """They share a stream, and so its log."""
    sys.setswitchinterval(1e-3)
    with ThreadPoolExecutor(2) as pool:
        yield from pool.map(execute, [program] * 2, [lw] * 2)


CONDITIONS = {
    "again": plainly,
    "unrecorded": without_recording,
    "releases": with_late_releases,
    "flushes": with_flushes,
    "pool": in_a_small_pool,
    "threads": in_two_threads,
}


def compare_runs(title, found, expected, tolerance=0):
    for number, (ours, theirs) in enumerate(zip(found, expected, strict=True)):
        where = f"{title}: check {number} of {len(found)}"
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), (
            f"{where}: {ours.dtype} {ours.shape} should be {theirs.dtype} {theirs.shape}"
        )
        is_wrong = compare.differing(ours, theirs)
        if tolerance and ours.dtype.kind == "f":
            is_wrong = ~(abs(ours - theirs) <= tolerance * abs(theirs).max(initial=1))

        wrong = np.argwhere(is_wrong)
        assert len(wrong) == 0, (
            f"{where}: {len(wrong)} of {ours.size} elements differ: at {wrong[0].tolist()},"
            f" {ours[*wrong[0]]} should be {theirs[*wrong[0]]}"
        )


def run_programs(report, device, programs):
    """Reports as its namesake in compare.py does. A first run finds no plans, and few kernels."""
    import lanewise as lw

    for program in programs:
        report(len(program))
        faulthandler.dump_traceback_later(SECONDS_FOR_A_CONDITION, exit=True)

        first = execute(program, lw)
        compare_runs("against NumPy", first, execute(program, np), TOLERANCE)
        for elements in first:
            report(elements)

        for title, condition in CONDITIONS.items():
            faulthandler.dump_traceback_later(SECONDS_FOR_A_CONDITION, exit=True)
            for checked in condition(program, lw):
                compare_runs(title, checked, first)

        counts = {"reads": len(first), "elements": sum(each.size for each in first)}
        report(Counter(counts, programs=1, operations=count_operations(program)))

    report(compare.device_counts(lw))


# Shrinking


def with_rounds(program, share):
    *before, rounds, seed = program[0].split(", ")
    return [", ".join([*before, str(int(int(rounds) * share)), seed]), *program[1:]]


def is_valid(program):
    try:
        execute(program, np)
    except (NameError, SyntaxError):
        return False
    return True


def shrunk(device, failure, run):
    """Drops rounds and lines, while `run` still fails in the same way."""
    deadline = time.monotonic() + SECONDS_TO_SHRINK
    kind = failure.reason.split(":")[:2]

    def attempt(program):
        nonlocal failure
        if program == failure.program or time.monotonic() > deadline or not is_valid(program):
            return False
        again = run([program])[1]
        is_same = again and again.reason.split(":")[:2] == kind
        failure = again if is_same else failure
        return is_same

    while attempt(with_rounds(failure.program, 0.5)):
        pass
    for line in reversed(range(1, len(failure.program))):
        attempt(failure.program[:line] + failure.program[line + 1 :])
    while attempt(with_rounds(failure.program, 0.8)):
        pass
    return failure
