#!/usr/bin/env python3
"""Draws each benchmark's share of the copy speed as an SVG chart, on standard output.

    lanewise bench --json > bench.json
    tools/bench/chart.py bench.json [peers.json] > chart.svg

With the report of tests/peers/compare.py, each case also gets a bar for its best peer. That report
will do as the only file too.
"""

import argparse
import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

WIDTH, LEFT, TOP, BOTTOM = 830, 130, 92, 16
PLOT_WIDTH = 470
BAR, GAP = 11, 8
OURS, THEIRS, INK, FAINT = "#1f6feb", "#aab2bd", "#24292f", "#656d76"


@dataclass
class Bar:
    share: float
    label: str
    colour: str


def milliseconds(ms: float) -> str:
    return f"{ms:.3g} ms" if ms < 100 else f"{ms:.0f} ms"


def bars_of(case: dict[str, Any], compared: dict[str, Any] | None) -> list[Bar]:
    """Only a ratio that was taken in one run counts, so the peer's bar is scaled by that."""
    bars = [Bar(case["share"], milliseconds(case["ms"]), OURS)]
    if compared and compared["best_peer"]:
        speedup = compared["speedup"]
        label = f"{compared['best_peer']}, {speedup:.2f} × the time"
        bars.append(Bar(case["share"] / speedup, label, THEIRS))
    return bars


def text(x: float, y: float, words: str, size: int, colour: str, anchor: str = "start") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{colour}" '
        f'text-anchor="{anchor}">{escape(words)}</text>'
    )


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw_heading(suite: dict[str, Any], has_peers: bool) -> list[str]:
    setting = f"{suite['model']} ({suite['device']}), {suite['items']:,} elements"
    copy = f"100% is {suite['copy']['gb_per_s']:,.0f} GB/s"
    parts = [
        text(16, 26, "Speed, as a share of the device's copy speed", 16, INK),
        text(16, 46, f"{setting}. {copy}. Longer is faster.", 12, FAINT),
    ]

    legend = [("Lanewise", OURS), ("The fastest peer", THEIRS)] if has_peers else []
    for index, (name, colour) in enumerate(legend):
        x = WIDTH - 220 + 90 * index
        parts += [box(x, 16, BAR, BAR, colour), text(x + 16, 26, name, 12, INK)]
    return parts


def draw_grid(quarters: int, scale: float, height: int) -> list[str]:
    parts = []
    for quarter in range(0, quarters + 1, math.ceil(quarters / 8)):
        x = LEFT + scale * quarter / 4
        parts.append(box(x, TOP - 8, 1, height - TOP, THEIRS if quarter == 4 else "#e6e9ed"))
        parts.append(text(x, TOP - 14, f"{25 * quarter}%", 11, FAINT, "middle"))
    return parts


def draw_row(name: str, bars: list[Bar], y: int, scale: float) -> list[str]:
    parts = [text(LEFT - 10, y + BAR * len(bars) / 2 + 4, name, 12, INK, "end")]
    for index, bar in enumerate(bars):
        top, length = y + BAR * index, max(bar.share * scale, 1)
        parts.append(box(LEFT, top, length, BAR - 1, bar.colour))
        parts.append(text(LEFT + length + 5, top + 9, bar.label, 10, FAINT if index else INK))
    return parts


def draw(suite: dict[str, Any], peers: dict[str, Any]) -> str:
    compared = {case["name"]: case for case in peers["cases"] if "best_peer" in case}
    rows = {case["name"]: bars_of(case, compared.get(case["name"])) for case in suite["cases"]}
    row_height = BAR * (2 if compared else 1) + GAP
    height = TOP + row_height * len(rows) + BOTTOM

    quarters = max(4, math.ceil(4 * max(bar.share for bars in rows.values() for bar in bars) - 0.4))
    scale = PLOT_WIDTH * 4 / quarters
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" role="img">',
        "<title>Each benchmark's share of the device's copy speed</title>",
        box(0, 0, WIDTH, height, "#ffffff"),
        *draw_heading(suite, bool(compared)),
        *draw_grid(quarters, scale, height),
    ]
    for index, (name, bars) in enumerate(rows.items()):
        parts += draw_row(name, bars, TOP + row_height * index, scale)
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("bench", type=Path)
    parser.add_argument("peers", type=Path, nargs="?")
    options = parser.parse_args()

    try:
        suite = json.loads(options.bench.read_text())
        peers = json.loads(options.peers.read_text()) if options.peers else suite
    except (OSError, ValueError) as error:
        sys.exit(f"chart.py: {error}")

    if (suite["model"], suite["items"]) != (peers["model"], peers["items"]):
        sys.exit("chart.py: the two files are of different devices or sizes")
    if wrong := [case["name"] for case in suite["cases"] if not case["passed"]]:
        sys.exit(f"chart.py: these cases gave wrong results: {', '.join(wrong)}")
    sys.stdout.buffer.write(draw(suite, peers).encode())


if __name__ == "__main__":
    main()
