#!/usr/bin/env python3
"""Each layer includes only itself and those below it, as docs/architecture.md says."""

import os
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PUBLIC_FOLDERS = ("include", "distributed/include")


def public(names: str) -> list[str]:
    return [f"include/lanewise/{name}.h" for name in names.split()]


API = [f"include/lanewise/{path.name}" for path in (ROOT / "include/lanewise").glob("*.h")]
API.remove("include/lanewise/driver.h")
CORE = ["core/*", *public("base buffer device driver dtype interrupt mapping native pool stream")]

# Functions, operators and programs are made in kernels/, and their headers bring array.h along.
KERNELS = ["kernels/*", *CORE, *public("array fold function program")]

# What the files of each folder may include besides that folder's. The first row that fits holds.
LAYERS = {
    "include": [],
    "core": CORE,
    "kernels": KERNELS,
    "array": [*KERNELS, *API],
    **{
        f"backends/{folder.name}": ["backends/plugin.h", "backends/container.h", *public("driver")]
        for folder in (ROOT / "backends").glob("*/")
        if folder.is_dir()
    },
    "backends": public("driver"),
    "tools": API,
    "bindings": API,
    "distributed": API,
    "docs/examples": [*API, "distributed/include/*"],
}


def included_files(source: Path) -> Iterator[str]:
    """Those of this tree, from its root. The others are the system's, or generated."""
    text = source.read_text()
    for bracket, name in re.findall(r'^\s*#\s*include\s*([<"])(.*?)[>"]', text, re.MULTILINE):
        folders = [source.parent] if bracket == '"' else []
        folders += [ROOT, *(ROOT / folder for folder in PUBLIC_FOLDERS)]
        if found := next((each / name for each in folders if (each / name).is_file()), None):
            yield os.path.relpath(found, ROOT)


def main() -> int:
    layer_of: dict[Path, str] = {}
    for layer in LAYERS:
        sources = [path for path in (ROOT / layer).rglob("*") if path.suffix in (".c", ".h")]
        assert sources, f"{layer} has no sources"
        layer_of = dict.fromkeys(sources, layer) | layer_of

    faults = [
        f"{source.relative_to(ROOT)} includes {included}, which {layer} may not use"
        for source, layer in sorted(layer_of.items())
        for included in included_files(source)
        if not any(fnmatch(included, allowed) for allowed in [f"{layer}/*", *LAYERS[layer]])
    ]
    print("\n".join(faults) or f"All {len(layer_of)} files keep to their layers.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
