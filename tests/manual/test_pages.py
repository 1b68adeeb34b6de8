#!/usr/bin/env python3
"""The manual's links lead somewhere, its quotations are true, and its commands run.

Usage: test_pages.py BUILD_FOLDER PREFIX BINDIR LIBDIR

test_manual.c runs its fragments of C, and tests/python its Python.
"""

import ast
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

sys.dont_write_bytecode = True
import pages  # noqa: E402

# Other tests run these, or they take a GPU, a download or minutes.
NOT_RUN_HERE = re.compile(
    r"\./dev |pip |build/|pytest|bundle|chart\.py|lanewise bench|export PKG_CONFIG"
)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", pages.FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_lead_somewhere():
    for page in pages.PAGES:
        prose = re.sub(r"`[^`]*`", "", pages.FENCE.sub("", page.read_text()))
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"


def every_page_is_in_the_readme():
    readme = (pages.ROOT / "README.md").read_text()
    for page in pages.PAGES[1:]:
        assert f"({page.relative_to(pages.ROOT)})" in readme, page.name


def the_functions_that_it_names_exist():
    patterns = "include/*/*.h", "distributed/include/*/*.h", "kernels/**/*.[ch]", "backends/**/*.h"
    sources = [source for pattern in patterns for source in pages.ROOT.glob(pattern)]
    known = set(re.findall(r"\w+", "".join(source.read_text() for source in sources)))
    for page in pages.PAGES:
        for name in re.findall(r"`((?:lw|LW)_\w*[^\W_])[`(]", page.read_text()):
            assert name in known or name == "lw_TYPE_release", f"{page.name} names {name}"


def whole_programs_and_quotations_are_those_of_the_tree():
    examples = [path.read_text() for path in (pages.ROOT / "docs/examples").glob("*.c")]
    for block in pages.blocks():
        if block.quoted_file:
            source = (pages.ROOT / block.quoted_file).read_text()
            assert " ".join(block.text.split()) in " ".join(source.split()), block.text
        elif "int main(" in block.text:
            assert block.text in examples, f"{block.page.name} has a program of its own"


@contextmanager
def install():
    """Gives a folder to work in, and the variables that find an install in it."""
    build, prefix, bindir, libdir = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        command = ["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", folder]
        subprocess.run(command, check=True)
        shutil.copytree(pages.ROOT / "docs", Path(folder, "docs"))
        for source in "tests/plugins/tiny.c", "docs/examples/running_energy.c":
            shutil.copy(pages.ROOT / source, folder)

        installed = folder + prefix
        variables = {
            **os.environ,
            "PATH": f"{installed}/{bindir}:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{installed}/{libdir}/pkgconfig",
        }
        yield folder, variables


def commands_run_against_an_install():
    with install() as (folder, variables):
        has_mpi = Path(variables["PKG_CONFIG_PATH"], "lanewise-mpi.pc").exists()

        inputs = [f"lanewise eval 'ones((5, 3))' -o {name}.npy" for name in "xy"]
        for block in pages.blocks("sh"):
            for line in inputs + list(commands_of(block, has_mpi)):
                print("$", line, flush=True)
                subprocess.run(["bash", "-ec", line], cwd=folder, env=variables, check=True)


def the_readmes_program_runs_with_an_empty_path():
    """Only the line that builds it has a compiler. No backend is named, and no kernel is cached."""
    blocks = [block for block in pages.blocks("sh") if block.page.name == "README.md"]
    build, *lines = (line for block in blocks for line in commands_of(block, has_mpi=False))

    with install() as (folder, variables):
        subprocess.run(["bash", "-ec", build], cwd=folder, env=variables, check=True)

        cli = shlex.quote(shutil.which("lanewise", path=variables["PATH"]))
        script = "\n".join([f'lanewise() {{ {cli} "$@"; }}', *lines])
        bare = {"PATH": "", "LANEWISE_CACHE_DIR": ""}
        printed = subprocess.check_output(
            [shutil.which("bash"), "-ec", script], cwd=folder, env=bare, text=True
        )

    squares = [(i / 999) ** 2 for i in range(500, 1000)]
    last_sums = ast.literal_eval(printed.splitlines()[0])
    for found, count in zip(last_sums, (498, 499, 500), strict=True):
        assert math.isclose(found, sum(squares[:count]), rel_tol=1e-6), printed


def commands_of(block, has_mpi):
    for line in block.text.replace("\\\n", "").splitlines():
        if line and not NOT_RUN_HERE.search(line) and (has_mpi or not line.startswith("mpi")):
            yield line.replace("mpirun -n", f"'{pages.ROOT}/tests/distributed/on-ranks'")


for test in (
    links_lead_somewhere,
    every_page_is_in_the_readme,
    the_functions_that_it_names_exist,
    whole_programs_and_quotations_are_those_of_the_tree,
    commands_run_against_an_install,
    the_readmes_program_runs_with_an_empty_path,
):
    print(f"[ RUN      ] {test.__name__}", flush=True)
    test()
    print(f"[       OK ] {test.__name__}", flush=True)
