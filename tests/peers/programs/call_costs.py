#!/usr/bin/env python3
"""Times the recording of one view and of one arithmetic operation, beside NumPy's view.

Prints JSON: the device, and the microseconds of each. Nothing is evaluated.
"""

import json
import timeit

import numpy

import lanewise as lw

ELEMENTS, CALLS, ROUNDS = 1000, 5000, 21

STATEMENTS = {"NumPy's view": "a[1:-1]", "view": "x[1:-1]", "arithmetic": "x + y"}


def main() -> None:
    a = numpy.ones(ELEMENTS)
    names = {"a": a, "x": lw.asarray(a), "y": lw.asarray(a)}
    timers = {title: timeit.Timer(text, globals=names) for title, text in STATEMENTS.items()}

    rounds = [{title: each.timeit(CALLS) for title, each in timers.items()} for _ in range(ROUNDS)]
    us = {title: min(each[title] for each in rounds) / CALLS * 1e6 for title in timers}
    print(json.dumps({"device": lw.Device().name, "us": us}))


if __name__ == "__main__":
    main()
