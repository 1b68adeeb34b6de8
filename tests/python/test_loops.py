"""Loops cost in proportion to their steps, and a longer one takes no more memory or kernels.

Each loop runs alike on NumPy and on Lanewise, which it gets as `xp`. Its arguments are two vectors
and a square matrix. It returns the arrays that it has made or written.
"""

from collections import namedtuple

import numpy as np
import pytest
from costs import cost_of

import lanewise as lw

LENGTH, SIDE = 4096, 64
ARRAY_BYTES = 4 * LENGTH  # Of the matrix too.

# Even the shorter run fills the log, and so has the memory and the kernels of a steady loop.
STEPS = 600

# The most launches for each step, kernels in all, and memory in arrays.
Limits = namedtuple("Limits", "launches kernels arrays launches_on_a_cpu", defaults=[None])
LOOPS = {}


def loop(**limits):
    def register(function):
        LOOPS[function] = Limits(**limits)
        return function

    return register


@loop(launches=0.02, kernels=6, arrays=3)
def decay_of_a_value(xp, steps, x, y, matrix):
    for _ in range(steps):
        x = x * 0.999 + y * 0.001
    return [x]


@loop(launches=0.05, kernels=6, arrays=8)
def oscillator_of_two_values(xp, steps, x, y, matrix):
    for _ in range(steps):
        y = y - (x + y * 0.05) * 0.01
        x = x + y * 0.01
    return [x, y]


@loop(launches=0.05, kernels=6, arrays=0)
def update_in_place(xp, steps, x, y, matrix):
    for step in range(steps):
        x += y * (1 / (step + 1))
    return [x]


@loop(launches=2, kernels=2, arrays=0)
def wave_on_a_staggered_grid(xp, steps, x, y, matrix):
    for _ in range(steps):
        x[1:] += (y[1:] - y[:-1]) * 0.4
        y[:-1] += (x[1:] - x[:-1]) * 0.4
    return [x, y]


@loop(launches=2, kernels=2, arrays=2)
def shift_onto_itself(xp, steps, x, y, matrix):
    for _ in range(steps):
        x[1:] = x[:-1] * 0.6 + x[1:] * 0.4
    return [x]


@loop(launches=3, kernels=3, arrays=0)
def red_and_black_points_with_ends(xp, steps, x, y, matrix):
    for _ in range(steps):
        x[1:-1:2] = (x[:-2:2] + x[2::2]) * 0.5
        x[0] = 1
        x[2::2] = (x[1:-1:2] + x[3::2]) * 0.5
    return [x]


# A CPU stores the pieces, since it would gather them slowly.
@loop(launches=1, launches_on_a_cpu=3, kernels=6, arrays=5)
def ring_by_concat(xp, steps, x, y, matrix):
    for _ in range(steps):
        x = x * 0.9 + xp.concat([x[-1:], x[:-1]]) * 0.1
    return [x]


@loop(launches=1, kernels=6, arrays=0)
def ring_buffer_of_rows(xp, steps, x, y, matrix):
    for step in range(steps):
        matrix[step % SIDE] = matrix[(step - 1) % SIDE] * 0.5 + x[step % 1000 :][:SIDE]
    return [matrix]


# Short prefixes share launches, and each number of them that meet at a cut has its kernel.
@loop(launches=1, kernels=20, arrays=0)
def growing_prefix(xp, steps, x, y, matrix):
    for step in range(steps):
        length = 2 + step % STEPS * 6
        x[:length] = x[:length] * 0.99 + y[-length:] * 0.01
    return [x]


@loop(launches=1, kernels=3, arrays=0)
def sums_of_a_sliding_window(xp, steps, x, y, matrix):
    for step in range(steps):
        start = step % 500
        y[start] = xp.sum(x[start : start + 100] * x[start + 1 : start + 101])
    return [y]


@loop(launches=2, kernels=4, arrays=1)
def power_iteration(xp, steps, x, y, matrix):
    vector = x[:SIDE]
    for _ in range(steps):
        vector = xp.sum(matrix * vector, axis=1)
        vector = vector / xp.max(vector)
    return [vector]


@loop(launches=0.1, kernels=10, arrays=2)
def reset_through_a_mask(xp, steps, x, y, matrix):
    x = xp.floor(x * 20)
    for _ in range(steps):
        x += 1
        x[x > 22] = 0
    return [x]


@loop(launches=1, kernels=3, arrays=2)
def residual_read_in_each_step(xp, steps, x, y, matrix):
    for _ in range(steps):
        change = (y - x) * 0.001
        x += change
        assert float(xp.max(abs(change))) < 1
    return [x]


@loop(launches=2, kernels=6, arrays=12)
def gather_and_running_sum(xp, steps, x, y, matrix):
    order = xp.arange(LENGTH, dtype="int32") * 5 % LENGTH
    for _ in range(steps):
        x = y + xp.cumulative_sum(xp.take(x, order)) * (0.5 / LENGTH)
    return [x]


def inputs(xp):
    random = np.random.default_rng(0)
    return [xp.asarray(random.random(shape, "f4")) for shape in (LENGTH, LENGTH, (SIDE, SIDE))]


@pytest.mark.parametrize("run", LOOPS, ids=lambda run: run.__name__)
def test_ten_times_the_steps_take_ten_times_the_launches_and_nothing_else(run):
    limits = LOOPS[run]
    short = cost_of(run, lw, STEPS, *inputs(lw))
    long = cost_of(run, lw, 10 * STEPS, *inputs(lw))

    launches = (not lw.Device().get_property("gpu") and limits.launches_on_a_cpu) or limits.launches
    assert short.launches <= 1.01 * launches * STEPS + 3
    assert short.kernels <= limits.kernels
    assert short.memory <= limits.arrays * ARRAY_BYTES

    # The cuts of the log fall elsewhere in a longer loop, which changes a few launches.
    assert long.launches <= 10 * (1.05 * short.launches + 3)
    assert long.launches <= 10 * 1.01 * launches * STEPS + 3
    assert short.kernels + long.kernels <= limits.kernels
    assert long.memory <= limits.arrays * ARRAY_BYTES

    found, expected = (run(xp, STEPS, *inputs(xp)) for xp in (lw, np))
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(np.asarray(ours), theirs, rtol=1e-4)
