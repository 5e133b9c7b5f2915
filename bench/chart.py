"""Draws error against time for each scene that has been raced.

usage: python3 -m bench.chart RESULTS.json CHART.svg
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import matplotlib  # type: ignore[import, unused-ignore]
from matplotlib import figure, ticker

OURS, THEIRS = "#c2410c", "#2563a8"
COLUMNS = 2

# An opaque white ground reads the same on a light page and a dark one.
STYLE = {
    "savefig.facecolor": "white",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e4e4e4",
    "svg.hashsalt": "luxkiln",  # the same results give the same file
}


def draw_series(axes: Any, points: dict[str, Any], label: str, color: str, marker: str) -> None:
    places = [(point["seconds"], point["error"]) for point in points.values()]
    axes.plot([x for x, _ in places], [y for _, y in places], marker, color=color, label=label)
    for name, place in zip(points, places, strict=True):
        axes.annotate(name, place, xytext=(4, 5), textcoords="offset points", color=color, size=9)


def draw_panel(axes: Any, scene: str, race: dict[str, Any]) -> None:
    peer = "Cycles {bpy} + OIDN {oidn}, by samples".format(**race["versions"])
    draw_series(axes, race["luxkiln"], "Luxkiln, by quality", OURS, "o-")
    draw_series(axes, {str(p["samples"]): p for p in race["cycles"]}, peer, THEIRS, "s-")
    warning = " (Cycles' curve is stale or incomplete)" if race["curve_faults"] else ""
    axes.set_title(scene.replace("-", " ").capitalize() + warning, loc="left", size=11)
    axes.set(xscale="log", yscale="log", xlabel="Seconds", ylabel="Error")
    axes.margins(0.13, 0.17)
    for axis, steps in ((axes.xaxis, (1, 3)), (axes.yaxis, (1, 1.5, 2, 3, 4, 6, 8))):
        axis.set_major_locator(ticker.LogLocator(subs=steps))
        axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
        axis.set_minor_locator(ticker.NullLocator())


def draw(results: dict[str, Any], path: Path) -> None:
    races = {name: entry for name, entry in results.items() if name.startswith("race ")}
    rows = math.ceil(len(races) / COLUMNS)
    matplotlib.rcParams.update(STYLE)
    chart = figure.Figure(figsize=(8.6, 2.8 * rows + 0.4))
    for number, (name, entry) in enumerate(races.items(), 1):
        axes = chart.add_subplot(rows, COLUMNS, number)
        draw_panel(axes, name.removeprefix("race "), entry["figures"])
    chart.legend(*axes.get_legend_handles_labels(), loc="upper center", ncols=2, frameon=False)
    chart.tight_layout(rect=(0, 0, 1, 1 - 0.3 / chart.get_figheight()))
    chart.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    draw(json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]))
