#!/usr/bin/env python3
"""Prints the C declarations of the latest release as one header, made from api.txt alone."""

import re

import promises


def main() -> None:
    facts = "\n".join(
        line.partition(": ")[2]
        for line in promises.read()
        if line.split()[0].endswith(".h:") and not line.startswith(("driver.h", "mpi.h"))
    )

    def each(pattern: str, form: str) -> list[str]:
        return [found.expand(form) for found in re.finditer(f"^{pattern}$", facts, re.MULTILINE)]

    # With its guard defined, today's lanewise.h adds nothing.
    lines = ["#define LANEWISE_LANEWISE_H", "#include <stdint.h>", *each("#define .*", r"\g<0>")]
    lines += each("(typedef|struct) .*", r"\g<0>;") + each("constant (.*)", r"enum { \1 };")
    for name, size in dict(re.findall(r"^layout (\w+) has (\d+)", facts, re.MULTILINE)).items():
        fields = each(rf"field {name} at \d+: (.*)", r"    \1;")
        lines += [f"typedef struct {name} {{", *fields, f"}} {name};"]
        lines += [f'_Static_assert(sizeof({name}) == {size}, "{name}");']
    lines += each("function (.*)", r"\1;") + each("LW_AUTO takes (.*)", r"LW_DEFINE_AUTO(\1)")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
