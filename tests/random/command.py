"""Runs random programs on the device that LANEWISE_BACKEND names, fused and with LANEWISE_FUSE=0.

Every result must have the very bits that NumPy gives. Each seed makes one program and variations
of it, which have other extents and elements but need few new kernels. A program that fails is
shrunk and printed, and --replay runs a file with that text.

With --loops the programs are loops of thousands of operations, whose float sums need only be near
NumPy's. But each runs again with a warm cache, with other releases and flushes, in a small pool
and beside another thread, and must then give the bits that it gave at first.

With --tiers they run on the host: interpreted, compiled and switching between the two, and on
several numbers of threads. They then also have math functions, float sums and histograms, whose
bits must be the same each time.
"""

import argparse
import itertools
import os
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from textwrap import indent

import compare
import loop_runs
import numpy as np
import programs
import tiers
from generate import Generator
from loops import LoopGenerator
from narrow import NarrowGenerator
from rough import RoughGenerator

MODES = {"fused": {"LANEWISE_FUSE": "1"}, "unfused": {"LANEWISE_FUSE": "0"}}
TIERS = {"all": list(tiers.SETTINGS), "interpreted": tiers.INTERPRETED}
SWITCHES = ("_CAPABILITIES", "_TUNING")
COUNTS = (
    "seeds",
    "programs",
    "operations",
    "reads",
    "rough_reads",
    "elements",
    *compare.DEVICE_COUNTS,
    "failures",
)

np.seterr(all="ignore")


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1, help="the first seed; the others count up from it")
    add("--operations", type=int, default=200, help="the least to run in each mode")
    add("--jobs", type=int, default=1, help="processes at once")
    add("--programs", type=int, default=4, help="for each seed")
    add("--narrow", action="store_true", help="unrelated programs of few functions and one dtype")
    add("--loops", action="store_true", help="loops over windows that slide and collide")
    add("--recorded", action="store_true", help="with --loops: they also call a recorded step")
    add("--tiers", choices=TIERS, help="compare the bits of these tiers and of thread counts")
    add("--modes", nargs="+", choices=MODES, default=list(MODES), help="by default both")
    add("--seconds", type=float, default=float("inf"), help="start no seed after so long")
    add("--replay", type=Path, metavar="FILE", help="run this program instead")
    return parser.parse_args()


def programs_of(device, seed, options):
    random = Random(seed)
    if options.loops:
        return LoopGenerator(device, random).family(options.programs, options.recorded)
    if options.narrow:
        return [NarrowGenerator(device, random).generate(60) for _ in range(options.programs)]

    generator = RoughGenerator if options.tiers else Generator
    first = generator(device, random).generate(random.choice([20, 40, 60]))
    return [first] + [programs.varied(device, first, random) for _ in range(options.programs - 1)]


def test(device, options, title, family):
    """Gives the counts of each mode, up to the first that fails."""
    runner = loop_runs.run_programs if options.loops else compare.run_programs
    shrunk = loop_runs.shrunk if options.loops else programs.shrunk
    run_family = partial(tiers.run, TIERS[options.tiers]) if options.tiers else compare.run

    counts = {}
    for mode in options.modes:
        run = partial(run_family, runner, device, MODES[mode])
        counts[mode], failure, _ = run(family)
        counts[mode].update(seeds=1, failures=1 if failure else 0)
        if failure:
            program, reason = shrunk(device, failure, run)
            print(indent(f"{title}, {mode}: {reason}", "# "), *program, "", sep="\n", flush=True)
            break
    return counts


def families(device, options):
    """Yields a title and programs, until there are enough or the time is up."""
    if options.replay:
        lines = options.replay.read_text().splitlines()
        yield options.replay, [[line for line in lines if line and not line.startswith("#")]]
        return

    deadline, operations = time.monotonic() + options.seconds, 0
    for seed in itertools.count(options.seed):
        if operations >= options.operations or time.monotonic() > deadline:
            return
        family = programs_of(device, seed, options)
        operations += sum(map((loop_runs if options.loops else compare).count_operations, family))
        yield f"Seed {seed}", family


def main():
    options = read_options()
    device = compare.find_device()
    if options.tiers and not device.is_host:
        raise SystemExit(f"--tiers is for LANEWISE_BACKEND=host, not for {device.title}")

    switches = [f"{name}={text}" for name, text in os.environ.items() if name.endswith(SWITCHES)]
    print("Random programs on", device.title, *switches, flush=True)

    started = []
    with ProcessPoolExecutor(options.jobs, get_context("fork")) as pool:
        for title, family in families(device, options):
            started.append(pool.submit(test, device, options, title, family))
            running = [each for each in started if not each.done()]
            if len(running) > options.jobs:
                wait(running, return_when=FIRST_COMPLETED)

    failures = 0
    for mode in options.modes:
        counts = sum((each.result().get(mode, Counter()) for each in started), Counter())
        print(f"{mode}:", ", ".join(f"{counts[name]} {name}" for name in COUNTS))
        failures += counts["failures"]
    return 1 if failures else 0
