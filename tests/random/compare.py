"""Runs programs on the model and on the library, a statement at a time, and compares the two.

The library runs in a process of its own, which can have its own LANEWISE_FUSE, and can crash.
"""

import faulthandler
import multiprocessing
import os
from collections import Counter, namedtuple
from unittest.mock import patch

import model
import numpy as np

Device = namedtuple("Device", "title is_host has_float64")
Failure = namedtuple("Failure", "program reason")
Read = namedtuple("Read", "program elements")  # Of a result that the model cannot pin down.

SECONDS_FOR_A_STATEMENT = 120
DEVICE_COUNTS = ("launches", "interpreted_launches", "compiles")


def differing(found, expected):
    """There is no tolerance. The two zeros differ, and only NaNs are all alike."""
    if expected.dtype.names:
        return found != expected
    if expected.dtype.kind == "c":
        return differing(found.real, expected.real) | differing(found.imag, expected.imag)

    is_same = (found == expected) & (np.signbit(found) == np.signbit(expected))
    return ~(is_same | (np.isnan(found) & np.isnan(expected)))


def check(report, read, array, modelled):
    """Returns the count of elements compared. Rough ones are reported instead."""
    try:
        found, expected = read(array), modelled.elements
    except IndexError:
        if modelled.memory.is_faulty:
            return 0
        raise

    assert not modelled.memory.is_faulty, "an index out of range was not reported"
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape), (
        f"{found.dtype} {found.shape} should be {expected.dtype} {expected.shape}"
    )
    if modelled.memory.is_rough:
        report(found)
        return found.size

    wrong = np.argwhere(differing(found, expected))
    assert len(wrong) == 0, (
        f"{len(wrong)} of {found.size} elements differ: at {wrong[0].tolist()},"
        f" {found[*wrong[0]]} should be {expected[*wrong[0]]}"
    )
    return found.size


def run_programs(report, device, programs):
    """Reports each statement before it runs, and each program's counts after it."""
    import library

    shared_names = library.namespace()
    for program in programs:
        arrays, modelled, counts = [], [], Counter(programs=1)
        names = shared_names | {"check": arrays.append}
        model_names = model.namespace(device) | {"check": modelled.append}

        for number, statement in enumerate(program):
            report(number)
            faulthandler.dump_traceback_later(SECONDS_FOR_A_STATEMENT, exit=True)
            exec(statement, model_names)
            exec(statement, names)
            if arrays:
                compared = check(report, library.read, arrays.pop(), modelled.pop())
                counts.update(reads=1, elements=compared)

        counts["operations"] = count_operations(program)
        report(counts)

    report(device_counts(library.lw))


def device_counts(lw):
    counters = lw.counters()
    return Counter({name: counters[name] for name in DEVICE_COUNTS})


def count_operations(program):
    return sum(not statement.startswith("check(") for statement in program[1:])


def in_new_process(function, *arguments):
    """Yields what `function` reports, and then a text if it fails."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def main():
        try:
            function(sender.send, *arguments)
        except Exception as error:
            sender.send(f"{type(error).__name__}: {error}")

    process = multiprocessing.get_context("fork").Process(target=main)
    process.start()
    sender.close()
    try:
        while True:
            yield receiver.recv()
    except EOFError:
        process.join()
    if process.exitcode:
        yield f"Crash: the process ended with status {process.exitcode}"


def run(runner, device, variables, programs):
    """Gives the counts, the first failure or None, and the reads of rough results.

    The program of a failure or a read ends with its statement.
    """
    with patch.dict(os.environ, variables):
        messages = list(in_new_process(runner, device, programs))

    counts, number, reads = Counter(), 0, []
    for message in messages:
        so_far = programs[min(counts["programs"], len(programs) - 1)][: number + 1]
        if isinstance(message, str):
            return counts, Failure(so_far, message), reads
        if isinstance(message, np.ndarray):
            reads.append(Read(so_far, message))
            counts.update(rough_reads=1)
        elif isinstance(message, Counter):
            counts += message
        else:
            number = message
    return counts, None, reads


def find_device():
    def describe(report):
        import lanewise

        device = lanewise.Device()
        title = f"{device.name} ({device.model})"
        report(Device(title, device.name.startswith("host"), bool(device.get_property("float64"))))

    *_, found = in_new_process(describe)
    if isinstance(found, str):
        raise SystemExit(found)
    return found
