#!/usr/bin/env python3
"""Each folder includes only itself and those below it, as docs/architecture.md shows."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PUBLIC_FOLDERS = ("include", "distributed/include", "bindings/cpp")
MOST_FILES = 30
PUBLIC_HEADERS = "include/lanewise"  # Programs spell out this folder, so it cannot be split.
# They need nothing of the library.
FOR_EVERY_LAYER = ("core/base/count_of.h", "core/base/float_mode.h", "core/base/stack.h")


def within(parent: str, names: str) -> list[str]:
    return [os.path.normpath(f"{parent}/{name}") for name in names.split()]


def public(names: str) -> list[str]:
    return [f"include/lanewise/{name}.h" for name in names.split()]


API = [f"include/lanewise/{path.name}" for path in (ROOT / "include/lanewise").glob("*.h")]
DRIVER = public("driver")
API.remove(*DRIVER)
CORE_API = public("base buffer device driver dtype mapping native pool stream")

# From the bottom up. A folder that is not listed counts as a part of its parent.
CORE = within("core", "base types driver stream pool module device memory program")
KERNELS = within("kernels", "source source/snippet source/raw ir math gpu gpu/emit")
KERNELS += within("kernels", "cpu cpu/emit cpu/interpreter launch sort")
OPERATIONS = within(
    "array/ops", ". create random shapes indexing sort sets statistics fft linalg replay"
)
OPERATIONS += within("array/ops", "einsum numerical")
ARRAY = [*within("array", "plan faults schedule . primitives"), *OPERATIONS]
ARRAY += [*within("array/exchange", ". dlpack npy"), "array/scopes"]


def stacked(folders: list[str], below: list[str]) -> dict[str, list[str]]:
    return {folder: [*below, *folders[:level]] for level, folder in enumerate(folders)}


# What the files of each folder may include besides that folder's: other folders, and single files.
LAYERS = {
    "include": [],
    "api": API,
    **stacked(CORE, CORE_API),
    # Functions, operators and programs are made in kernels/, and their headers bring array.h along.
    **stacked(KERNELS, [*CORE, *CORE_API, *public("array fold function program")]),
    **stacked(ARRAY, [*CORE, *KERNELS, *API, *DRIVER]),
    "array/formula": [*ARRAY, *CORE, *API, "api"],
    "backends": DRIVER,
    **{
        f"backends/{folder.name}": [*within("backends", "plugin.h plans.h container.h"), *DRIVER]
        for folder in (ROOT / "backends").iterdir()
        if folder.is_dir()
    },
    **stacked(within("tools", ". bench check cli"), API),
    "bindings": [*API, "api"],
    "bindings/cpp": API,
    "distributed": API,
    "docs/examples": [*API, "distributed", "bindings/cpp"],
}
PRODUCT = sorted({layer.split("/")[0] for layer in LAYERS} - {"docs"})


def layer_of(file: str) -> str | None:
    return next((str(folder) for folder in Path(file).parents if str(folder) in LAYERS), None)


def included_files(source: Path) -> Iterator[str]:
    """Those of this tree, from its root. The others are the system's, or generated."""
    text = source.read_text()
    for bracket, name in re.findall(r'^\s*#\s*include\s*([<"])(.*?)[>"]', text, re.MULTILINE):
        folders = [source.parent] if bracket == '"' else []
        folders += [ROOT, *(ROOT / folder for folder in PUBLIC_FOLDERS)]
        if found := next((each / name for each in folders if (each / name).is_file()), None):
            yield os.path.relpath(found, ROOT)


def files_in(*folders: str) -> list[str]:
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    kept = (path for path in paths if path.is_file() and path.parent.name != "__pycache__")
    return sorted(str(path.relative_to(ROOT)) for path in kept)


def wrong_includes(source: str) -> Iterator[str]:
    layer = layer_of(source)
    allowed = [layer, *LAYERS[layer], *FOR_EVERY_LAYER] if layer else []
    for included in included_files(ROOT / source):
        if included not in allowed and layer_of(included) not in allowed:
            yield f"{source} includes {included}, which {layer} may not use"


def main() -> int:
    endings = ".c", ".h", ".cpp", ".hpp"
    sources = [file for file in files_in(*PRODUCT, "docs/examples") if file.endswith(endings)]
    sizes = Counter(os.path.dirname(file) for file in files_in(*PRODUCT))

    faults = [f"{layer} has no files" for layer in LAYERS if not files_in(layer)]
    faults += [fault for source in sources for fault in wrong_includes(source)]
    faults += [
        f"{name} has {size} files: split it"
        for name, size in sizes.items()
        if size > MOST_FILES and not str(name).endswith(PUBLIC_HEADERS)
    ]
    print("\n".join(faults) or f"All {len(sources)} files keep to their layers.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
