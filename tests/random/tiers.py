"""Runs programs in each of the host's tiers and on several threads, which must not change a bit."""

import os
from collections import Counter

import compare
import numpy as np

# The last one interprets each kernel once, and then compiles it in the middle of the program.
SETTINGS = {
    "interpreted": {"LANEWISE_COMPILE": "never", "LANEWISE_THREADS": "1"},
    "interpreted on 2 threads": {"LANEWISE_COMPILE": "never", "LANEWISE_THREADS": "2"},
    "interpreted on 9 threads": {"LANEWISE_COMPILE": "never", "LANEWISE_THREADS": "9"},
    "compiled": {"LANEWISE_COMPILE": "always", "LANEWISE_THREADS": "3"},
    "switching": {
        "LANEWISE_COMPILE": "hot",
        "LANEWISE_THREADS": "3",
        "LANEWISE_CAPABILITIES": ",".join(
            filter(None, [os.environ.get("LANEWISE_CAPABILITIES"), "interpreted_launches=1"])
        ),
    },
}
INTERPRETED = [title for title in SETTINGS if title.startswith("interpreted")]


def first_difference(title, reads, expected_reads):
    for read, expected in zip(reads, expected_reads, strict=True):
        found, wanted = read.elements, expected.elements
        wrong = np.argwhere(compare.differing(found, wanted))
        if len(wrong):
            return compare.Failure(
                read.program,
                f"{title}: {len(wrong)} of {found.size} elements differ from the first run's:"
                f" at {wrong[0].tolist()}, {found[*wrong[0]]!r} should be {wanted[*wrong[0]]!r}",
            )
    return None


def run(titles, runner, device, variables, programs):
    """As its namesake in compare.py, in each of these settings. The device's counts add up."""
    total, first_reads = Counter(), None
    for title in titles:
        counts, failure, reads = compare.run(runner, device, variables | SETTINGS[title], programs)
        if first_reads is None:
            total, first_reads = counts, reads
        else:
            total.update({name: counts[name] for name in compare.DEVICE_COUNTS})

        if failure:
            return total, failure._replace(reason=f"{title}: {failure.reason}"), reads
        if failure := first_difference(title, reads, first_reads):
            return total, failure, reads
    return total, None, first_reads
