"""Turns what compare.py has gathered into its report, as JSON and as tables."""

import math
import statistics
from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]

# It has a column, but is no plain call, and so is never the best peer.
BY_HAND = "CUB by hand"


@dataclass
class Findings:
    rows: dict[str, dict[str, Record]] = field(default_factory=dict)  # By row, then by peer.
    versions: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def add(self, record: Record) -> None:
        peer = record["peer"]
        if "row" in record:
            self.rows.setdefault(record["row"], {})[peer] = record
        elif "version" in record:
            self.versions[peer] = record["version"]
            for row in record.get("rows", []):
                self.add({"peer": peer, "row": row, "failure": "not reached"})
        else:
            self.failures.append(f"{peer}: {record['failure']}")


def figures_of(records: dict[str, Record], unit: str) -> dict[str, float]:
    return {peer: record[unit] for peer, record in records.items() if unit in record}


def agrees(sample: float, ours: float | None) -> bool:
    """Whether a peer did the same work. It may well sum less exactly."""
    return ours is None or math.isclose(sample, ours, rel_tol=1e-2)


def compare_row(case: Record, records: dict[str, Record]) -> Record:
    times = figures_of(records, "ms")
    plain = {peer: ms for peer, ms in times.items() if peer != BY_HAND}
    best = min(plain, key=plain.__getitem__, default=None)
    samples = figures_of(records, "sample")

    return {
        "name": case["name"],
        "ms": case["ms"],
        "share": case["share"],
        "passed": case["passed"],
        "peer_ms": times,
        "best_peer": best,
        "speedup": times[best] / case["ms"] if best else None,
        "failed": [peer for peer in records if peer not in times],
        "differing": {peer: x for peer, x in samples.items() if not agrees(x, case["sample"])},
        "sample": case["sample"],
    }


def list_extras(rows: dict[str, dict[str, Record]]) -> list[Record]:
    return [
        {"name": name, "unit": unit, "figures": figures}
        for name, records in rows.items()
        for unit in ("ms", "percent", "count")
        if (figures := figures_of(records, unit))
    ]


def make_report(suite: Record, found: Findings) -> Record:
    cases = [compare_row(case, found.rows.get(case["name"], {})) for case in suite["cases"]]
    speedups = [case["speedup"] for case in cases if case["speedup"] and case["passed"]]
    names = {case["name"] for case in cases}
    row_failures = [
        f"{peer}, {row}: {record['failure']}"
        for row, records in found.rows.items()
        for peer, record in records.items()
        if "failure" in record
    ]

    return suite | {
        "versions": found.versions,
        "cases": cases,
        "geometric_mean": statistics.geometric_mean(speedups) if speedups else None,
        "compared_cases": len(speedups),
        "also": list_extras({row: each for row, each in found.rows.items() if row not in names}),
        "failures": found.failures + row_failures,
    }


# Tables


def print_table(lines: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *cells in lines:
        rest = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print("  ".join([name.ljust(widths[0]), *rest]).rstrip())
    print()


def peer_cell(case: Record, peer: str) -> str:
    if peer in case["peer_ms"]:
        return f"{case['peer_ms'][peer]:.3f}" + ("?" if peer in case["differing"] else "")
    return "failed" if peer in case["failed"] else "-"


def print_cases(report: Record) -> None:
    cases = report["cases"]
    seen = {peer for case in cases for peer in [*case["peer_ms"], *case["failed"]]}
    peers = [peer for peer in [*report["versions"], BY_HAND] if peer in seen]

    lines = [["ms", "share", "Lanewise", *peers, "best peer", "its time / ours"]]
    for case in cases:
        ours = f"{case['ms']:.3f}" if case["passed"] else "WRONG"
        verdict = [case["best_peer"], f"{case['speedup']:.2f}"] if case["speedup"] else ["-", "-"]
        cells = [peer_cell(case, peer) for peer in peers]
        lines.append([case["name"], f"{case['share']:.2f}", ours, *cells, *verdict])
    print_table(lines)

    if report["geometric_mean"]:
        count, mean = report["compared_cases"], report["geometric_mean"]
        print(f"Geometric mean over {count} rows: {mean:.2f} times as fast as the best peer.\n")


def print_extras(report: Record) -> None:
    labels = {"ms": ("us", 1e3), "percent": ("% of the input", 1), "count": ("of 100 runs", 1)}
    peers = list(dict.fromkeys(peer for line in report["also"] for peer in line["figures"]))
    peers.sort(key=lambda peer: peer != "Lanewise")

    lines = [["Also", *peers]]
    for line in report["also"]:
        label, scale = labels[line["unit"]]
        figures = line["figures"]
        cells = [f"{figures[peer] * scale:.2f}" if peer in figures else "-" for peer in peers]
        lines.append([f"{line['name']} ({label})", *cells])
    print_table(lines)


def print_report(report: Record) -> None:
    print(f"{report['device']}, {report['model']}, N = 2^{report['items'].bit_length() - 1}")
    print(", ".join(f"{peer} {version}" for peer, version in report["versions"].items()) + "\n")
    print_cases(report)
    print_extras(report)

    for case in report["cases"]:
        for peer, sample in case["differing"].items():
            print(f"? {peer}, {case['name']}: an element is {sample:.7g}, not {case['sample']:.7g}")
    for failure in report["failures"]:
        print(f"Missing or failed: {failure}")
