"""Judges the results of run.py, and prints its table and geometric means."""

import statistics
from typing import Any

from digests import Digests, agree, agree_with_jax
from libraries import LIBRARIES, OURS
from suite import Program

Record = dict[str, Any]
Row = dict[str, Record]  # By library.

REFERENCES = ("NumPy", "CuPy", "JAX")


def agrees_with(program: Program, row: Row, peer: str, library: str, found: Digests) -> bool:
    expected = row[peer]["digests"]
    if peer == "JAX":
        return agree_with_jax(program, expected, found)
    if library == "JAX":
        return agree_with_jax(program, found, expected)
    return agree(program, expected, found)


def verdict_of(program: Program, row: Row, library: str) -> str:
    """Both the first run and the last must agree with some peer's."""
    peers = [each for each in REFERENCES if each != library and "digests" in row.get(each, {})]
    if not peers:
        return "unchecked"

    runs = (row[library]["first_digests"], row[library]["digests"])
    for peer in peers:
        if all(agrees_with(program, row, peer, library, found) for found in runs):
            return f"as {peer}"
    return "WRONG" if library in OURS else "differs"


def judge(program: Program, row: Row) -> None:
    for library, record in row.items():
        record["verdict"] = "FAILED" if "failure" in record else verdict_of(program, row, library)


def is_bad(record: Record) -> bool:
    return record.get("verdict") in ("WRONG", "FAILED")


def ratio(row: Row, ours: str, peer: str, key: str = "ms") -> float | None:
    """A wrong result has no speed."""
    if key not in row.get(ours, {}) or key not in row.get(peer, {}) or is_bad(row[ours]):
        return None
    return row[peer][key] / row[ours][key]


def figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.0f}" if value >= 100 or isinstance(value, int) else f"{value:.3g}"


def cells_of(row: Row, ours: str, peers: list[str]) -> dict[str, float | None]:
    record = row.get(ours, {})
    return {
        "launches": record.get("counters", {}).get("launches"),
        "compiles": record.get("first_counters", {}).get("compiles"),
        "ours, ms": record.get("ms"),
        **{peer: row.get(peer, {}).get("ms") for peer in peers},
        **{f"x {peer}": ratio(row, ours, peer) for peer in peers},
        "first, ms": record.get("first_ms"),
        **{f"{peer}'s": row.get(peer, {}).get("first_ms") for peer in peers if peer != "CuPy"},
    }


def print_table(rows: dict[str, Row], ours: str, peers: list[str]) -> None:
    print(f"\n{ours:<20}" + "".join(f"{title:>10}" for title in cells_of({}, ours, peers)))
    for name, row in rows.items():
        cells = "".join(f"{figure(each):>10}" for each in cells_of(row, ours, peers).values())
        print(f"{name:<20}{cells}  {row[ours].get('verdict', '')}")


def print_mean(title: str, ratios: dict[str, float | None]) -> None:
    known = {name: value for name, value in ratios.items() if value}
    if known:
        least = min(known, key=known.__getitem__)
        print(
            f"{title}: {statistics.geometric_mean(known.values()):.3g} "
            f"on {len(known)} of {len(ratios)}, the least {known[least]:.3g} ({least})"
        )


def print_means(rows: dict[str, Row], ours: str, peers: list[str]) -> None:
    """CuPy's processes share one cache, so its first runs are not cold."""
    for peer in peers:
        for key, title in (("ms", "time"), ("first_ms", "first run")):
            if (peer, key) != ("CuPy", "first_ms"):
                ratios = {name: ratio(row, ours, peer, key) for name, row in rows.items()}
                print_mean(f"{peer}'s {title} over ours", ratios)


def print_first_runs(rows: dict[str, Row], ours: str) -> None:
    """The goal on a CPU is a first run of at most 1.5 times NumPy's and 50 ms more."""
    margins = {
        name: 1.5 * (row["NumPy"]["first_ms"] + 50) / row[ours]["first_ms"]
        for name, row in rows.items()
        if ratio(row, ours, "NumPy", "first_ms")
    }
    print_mean("The goal for a first run over ours", margins)


def print_report(report: Record) -> None:
    rows: dict[str, Row] = dict(sorted(report["programs"].items()))
    present = [each for each in LIBRARIES if any(each in row for row in rows.values())]
    peers = [each for each in present if each not in OURS]

    for ours in (each for each in present if each in OURS):
        own_rows = {name: row for name, row in rows.items() if ours in row}
        print_table(own_rows, ours, peers)
        print_means(own_rows, ours, peers)
        print_first_runs(own_rows, ours)

    print()
    us = dict(report["calls"]["us"])
    view = us.pop("NumPy's view")
    for title, cost in us.items():
        print(f"One {title} call: {cost:.3f} us, {cost / view:.2f} x NumPy's view")

    for name, row in rows.items():
        for library, record in row.items():
            if is_bad(record) or record.get("verdict") == "differs":
                print(f"{name}, {library}: {record.get('failure', record['verdict'])}")
