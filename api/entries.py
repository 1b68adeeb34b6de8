#!/usr/bin/env python3
"""Writes the exported functions, which tell scopes of the handles that cross the boundary.

Usage: entries.py names|functions

`names` prints a header that renames the library's own functions, and `functions` the shells that
take their place. See array/scopes/scope.h.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"
NOTICE = "// Generated from the public headers by api/entries.py."

# The `lw_array **` parameters that receive a list. Any other receives one array.
LISTS = {
    "lw_unstack.parts": "{parts, count}",
    "lw_broadcast_arrays.views": "{views, count}",
    "lw_meshgrid.grids": "{grids, count}",
    "lw_histogramdd_with_edges.edges": "{edges, ndim}",
    "lw_histogram2d.edges": "{edges, 2}",
    "lw_replay.results": "replay_outputs(recording, results)",
}


def read_api() -> str:
    names = re.findall(r"#include <(.*)>", (INCLUDE / "lanewise/lanewise.h").read_text())
    return "".join((INCLUDE / name).read_text() for name in names if name != "lanewise/scope.h")


API = read_api()
HANDLES = re.findall(r"^LW_DEFINE_AUTO\((\w+)\)", API, re.MULTILINE)


@dataclass
class Entry:
    result: str
    name: str
    parameters: str

    @property
    def handle(self) -> str | None:
        return next((kind for kind in HANDLES if self.result == f"{kind} *"), None)

    @property
    def needs_shell(self) -> bool:
        """Facts and most retains neither make a handle nor run a callback."""
        is_fact = re.match(r"const |u?int\d+_t|lw_dtype|lw_kind", self.result)
        return not is_fact and not re.search(r"(?<!lw_array)_retain$", self.name)

    def typed_parameters(self) -> list[tuple[str, str]]:
        return re.findall(r"(\w[^,]*[ *])(\w+)(?:,|$)", self.parameters)

    def outputs(self) -> Iterator[str]:
        if self.handle == "lw_array":
            yield "{&result, 1}"
        for kind, name in self.typed_parameters():
            if kind == "lw_array **":
                yield LISTS.get(f"{self.name}.{name}", f"{{{name}, 1}}")
            elif kind == "const lw_scan_options *":
                yield f"scan_outputs({name})"

    def holding(self) -> Iterator[str]:
        failed = "!result" if self.handle else "result != LW_OK"
        if outputs := list(self.outputs()):
            yield f"if (!scopes || {failed}) return result;"
            yield f"const outputs made[] = {{{', '.join(outputs)}}};"
            hold = f'hold_arrays(scopes, "{self.name}", {len(outputs)}, made)'
            yield f"return {hold} == LW_OK ? result : NULL;" if self.handle else f"return {hold};"
        elif self.handle:
            yield f"if (!scopes || {failed}) return result;"
            yield f'return hold_handle(scopes, "{self.name}", result, release_{self.handle});'
        elif self.result != "void ":
            yield "return result;"

    def scoped_body(self, arguments: str) -> Iterator[str]:
        if self.name == "lw_array_retain":
            yield f"return retain_twin({arguments});"
            return

        if (kind := self.name.removesuffix("_release")) in HANDLES:
            yield f"{'keep_array' if kind == 'lw_array' else 'lw_keep'}({arguments});"
        yield "scope_stack *scopes = suspend_scope();"
        variable = "" if self.result == "void " else f"{self.result}result = "
        yield f"{variable}unscoped_{self.name}({arguments});"
        yield "resume_scope(scopes);"
        yield from self.holding()

    def shell(self) -> str:
        """Without a scope it is a test and a jump."""
        arguments = ", ".join(name for _, name in self.typed_parameters())
        body = "\n    ".join(self.scoped_body(arguments))
        give = "" if self.result == "void " else "return "
        return f"""
__attribute__((noinline)) static {self.result}scoped_{self.name}({self.parameters}) {{
    {body}
}}

{self.result}{self.name}({self.parameters}) {{
    if (may_have_scope()) {give}scoped_{self.name}({arguments});
    else {give}unscoped_{self.name}({arguments});
}}"""


def read_entries() -> list[Entry]:
    declarations = re.findall(r"^LW_API ([^(]*?[ *])(\w+)\(([^;]*)\);", API, re.MULTILINE)
    entries = (Entry(result, name, " ".join(rest.split())) for result, name, rest in declarations)
    return [entry for entry in entries if entry.needs_shell]


def names(entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        yield f"#pragma redefine_extname {entry.name} unscoped_{entry.name}"


def functions(entries: list[Entry]) -> Iterator[str]:
    yield '#include "array/scopes/scope.h"\n\n#include <lanewise/lanewise.h>\n#include <stddef.h>\n'
    for name in (entry.name for entry in entries):
        yield f'__attribute__((visibility("hidden"))) __typeof__({name}) unscoped_{name};'
    for kind in HANDLES:
        if kind != "lw_array":
            yield f"static void release_{kind}(void *it) {{ unscoped_{kind}_release(it); }}"
    yield from (entry.shell() for entry in entries)


if __name__ == "__main__":
    write = {"names": names, "functions": functions}[sys.argv[1]]
    print(NOTICE, *write(read_entries()), sep="\n")
