#!/usr/bin/env python3
"""What a release has stored opens whole. The folder `stored` has a subfolder for each such release,
whose files never change: each array below, as a .npy file and as a pickle."""

import pickle
from pathlib import Path

import lanewise as lw

NUMBERS = [[1, 0, 3], [0, 5, 1]]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
EXPECTED = {
    **{name: (name, NUMBERS) for name in (*INTEGERS, "float16", "float32", "float64")},
    "bool": ("bool", [True, False, True]),
    "complex64": ("complex64", [1 + 2j, -0.5j]),
    "complex128": ("complex128", [1 + 2j, -0.5j]),
    "transposed": ("int64", [[1, 0], [0, 5], [3, 1]]),
    "no_axes": ("float64", 2.5),
    "empty": ("float32", [[], []]),
    "padded_struct": (None, [(1, 2.5, [3, 4]), (-1, 0.5, [5, 6])]),
}

releases = list(Path(__file__).with_name("stored").iterdir())
assert releases
for release in releases:
    for name, (dtype, items) in EXPECTED.items():
        pickled = (release / f"{name}.pickle").read_bytes()
        for x in lw.load(release / f"{name}.npy"), pickle.loads(pickled):
            assert x.tolist() == items, (release.name, name, x)
            if dtype:
                assert x.dtype.name == dtype, (release.name, name, x)
            else:
                assert [field.name for field in x.dtype.fields] == ["tag", "weight", "pair"]
