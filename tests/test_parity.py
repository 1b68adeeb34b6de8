#!/usr/bin/env python3
"""C, Python and formulas offer the same array functions, which are those of docs/functions.md."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import lanewise as lw

ROOT = Path(__file__).resolve().parents[1]
INDEX = (ROOT / "docs/functions.md").read_text()
C_NAMES = dict(re.findall(r"^\| `([\w.]+)` \| \[`lw_(\w+)`\]", INDEX, re.MULTILINE))

HEADERS = """
    create elementwise fft fold histogram indexing linalg random select sets shape sort statistics
    view einsum numerical
"""

# Other spellings of functions that all three have.
IN_FORMULAS_ALONE = {"array", "len", "unique"}

# Python and formulas reach these by a subscript, or by an argument of another function. The last
# two are parts of a fold.
IN_C_ALONE = """
    array_field get get_element index set slice reshape_view read_only
    histogram histogram_by_edges histogram_edges histogramdd
    from_accumulator to_accumulator
"""

# These work on dtypes, devices, files or Python's own objects.
IN_PYTHON_ALONE = """
    can_cast dtype finfo iinfo isdtype scalar struct_dtype zip formula
    counters devices evaluate explain record synchronize assign
    load save savez savez_compressed freeze from_dlpack thaw to_shared
    save_kernels use_saved_kernels
"""


def is_in_formulas(name):
    try:
        lw.formula(f"{name}()")
    except (SyntaxError, ValueError) as error:
        return "there is no function" not in str(error)
    return True


def the_index_is_that_of_the_table():
    with tempfile.NamedTemporaryFile("r") as fresh:
        subprocess.run([sys.executable, ROOT / "api/generate.py", "index", fresh.name], check=True)
        assert fresh.read() == INDEX, "run `ninja -C build update-index`"


def formulas_have_each_function():
    assert not is_in_formulas("no_such_function")
    assert not (missing := [name for name in C_NAMES if not is_in_formulas(name)]), missing


def python_has_each_function_and_no_other():
    public = {name: each for name, each in vars(lw).items() if not name.startswith("_")}
    for space in {name.partition(".")[0] for name in C_NAMES if "." in name}:
        members = vars(public[space]).items()
        public |= {f"{space}.{name}": each for name, each in members if not name.startswith("_")}
    functions = {name for name, each in public.items() if callable(each) and name.islower()}
    expected = set(C_NAMES) - IN_FORMULAS_ALONE | set(IN_PYTHON_ALONE.split())
    assert functions == expected, functions ^ expected


def c_has_no_other_function():
    texts = ((ROOT / f"include/lanewise/{name}.h").read_text() for name in HEADERS.split())
    declared = re.findall(r"^LW_API (?:lw_array \*|lw_status )lw_(\w+)", "".join(texts), re.M)
    others = set(declared) - set(C_NAMES.values())
    assert others == set(IN_C_ALONE.split()), others ^ set(IN_C_ALONE.split())


for test in (
    the_index_is_that_of_the_table,
    formulas_have_each_function,
    python_has_each_function_and_no_other,
    c_has_no_other_function,
):
    print(f"[ RUN      ] {test.__name__}", flush=True)
    test()
    print(f"[       OK ] {test.__name__}", flush=True)
