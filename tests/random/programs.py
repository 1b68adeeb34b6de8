"""Programs that are made from another: with other extents and elements, or with fewer statements.

A program is a list of Python statements. The first gives the extents a, b and c, and the seed of
the elements.
"""

import math
import time

import model

# Around the sizes of packs, warps, tiles and blocks, and the limits of unrolling and of sorts.
EDGES = [2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 65536]
SECONDS_TO_SHRINK = 60


def first_statement(extents, seed):
    return f"a, b, c, seed = {', '.join(map(str, extents))}, {seed}"


def accepts(names, statement):
    try:
        exec(statement, names)
    except model.REFUSALS:
        return False
    return True


def pruned(device, program):
    """Without the statements that the model refuses."""
    names = model.namespace(device) | {"check": lambda array: None}
    return [statement for statement in program if accepts(names, statement)]


def draw_extents(random):
    room = random.choices([100, 2000, 20_000, 200_000], [10, 12, 5, 1])[0]
    extents = []
    for _ in range(3):
        edge = random.choice([each for each in EDGES if each <= max(room, 4)][-8:])
        near = [edge - 1, edge, edge + 1, random.randint(edge // 2, edge + edge // 2)]
        extents.append(random.choice(near) if random.random() < 0.9 else random.choice([0, 1]))
        room //= max(extents[-1], 1)

    if random.random() < 0.4:
        random.shuffle(extents)
    return extents


def varied(device, program, random):
    """It has other extents and elements and fewer releases, so it needs mostly the same kernels."""
    for _ in range(4):
        first = first_statement(draw_extents(random), 3000 * random.randrange(10**5))
        rest = [each for each in program[1:] if not each.startswith("del") or random.random() < 0.8]
        variation = pruned(device, [first, *rest])
        if len(variation) > 0.6 * len(program):
            break
    return variation


def shrunk(device, failure, run):
    """Drops ever shorter stretches of statements, while `run` still fails in the same way."""
    deadline = time.monotonic() + SECONDS_TO_SHRINK
    kind = failure.reason.partition(":")[0]

    for level in [*range(int(math.log2(len(failure.program))), -1, -1), 0]:
        end = len(failure.program) - 1
        while end > 1 and time.monotonic() < deadline:
            start = max(end - 2**level, 1)
            shorter = pruned(device, failure.program[:start] + failure.program[end:])
            again = run([shorter])[1] if shorter[-1] == failure.program[-1] else None
            if again and again.reason.startswith(kind):
                failure = again
            end = min(start, len(failure.program) - 1)
    return failure
