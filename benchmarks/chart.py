"""Draws the first table of docs/performance.md, so that its figures are written once."""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
MET, MISSED = "#2a7f62", "#c0673a"


def ratios() -> list[tuple[str, float, float]]:
    """Each row that ends with a ratio and its target."""
    table = (DOCS / "performance.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([^|]+) \|.*\| \**([\d.]+)×\** \| ([\d.]+)× \|$", table, re.MULTILINE)
    return [(work.replace("`", ""), float(ratio), float(target)) for work, ratio, target in rows]


def draw() -> None:
    works, measured, targets = zip(*ratios(), strict=True)
    figure = Figure(figsize=(9, 1 + 0.4 * len(works)), layout="constrained")
    axes = figure.subplots()
    colours = [MET if ratio >= target else MISSED for ratio, target in zip(measured, targets, strict=True)]
    axes.barh(works, measured, 0.6, color=colours)
    for work, ratio, target in zip(works, measured, targets, strict=True):
        axes.text(max(ratio, target) + 0.15, work, f"{ratio:g}×", va="center")
    axes.margins(x=0.08)
    axes.scatter(targets, works, marker="|", s=400, color="black", label="target", zorder=3)
    axes.set_xlabel("times as fast as the peer")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="center right")
    figure.savefig(DOCS / "images/performance.png", dpi=110)


if __name__ == "__main__":
    draw()
