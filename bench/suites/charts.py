"""Draws doc/speedup.svg and doc/accuracy.svg from saved results.

It reads the last full runs of the star, snowflake and accuracy suites on the
server version under test.  With options that make a trial, such as --scale, it
reads the last trials and draws into bench/results/, leaving doc/ alone.
"""

import json
from typing import Any

import matplotlib  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

from harness import REPO, Failure, progress, report
from harness.bench import Bench

from . import accuracy

BLUE, ORANGE, GREY = "#336791", "#e08a2e", "#666666"
GREEN, PURPLE = "#3f8f4f", "#8a4fa8"
STYLE = {
    "font.size": 9,
    "axes.spines.top": False, "axes.spines.right": False,
    "axes.titlelocation": "left", "axes.axisbelow": True,
    "grid.color": "#e5e5e5", "legend.frameon": False,
    # Text stays text, and the same results give the same file.
    "svg.fonttype": "none", "svg.hashsalt": "bloomfilter",
}


def saved(bench: Bench, suite: str) -> tuple[str, list[Any]]:
    """A caption, and the rows of the suite's first table."""
    version = bench.server.session().info.server_version // 10_000
    file = report.path(suite, version, bench.options.is_trial)
    if not file.exists():
        raise Failure(f"{file} is missing: run the {suite} suite first")
    results = json.loads(file.read_text())
    environment = results["environment"]
    caption = (f"PostgreSQL {environment['PostgreSQL'].split()[0]}; "
               f"{environment['Hardware']}")
    return caption, next(iter(results["tables"].values()))


def draw_speedups(axes: Any, title: str, rows: list[Any]) -> None:
    ratios = {row["Case"]: row["Speed-up"] for row in rows}
    queries = list(dict.fromkeys(case.split("/")[0] for case in ratios))
    for mode, colour, shift in (("serial", BLUE, -0.2),
                                ("parallel", ORANGE, 0.2)):
        bars = axes.bar(
            [place + shift for place in range(len(queries))],
            [ratios.get(f"{query}/{mode}/vacuumed", 0) for query in queries],
            width=0.4, color=colour, label=mode)
        axes.bar_label(bars, fmt="%.1f", fontsize=6.5, padding=1)
    axes.axhline(1, color=GREY, linewidth=0.8, linestyle="--", label="stock",
                 zorder=0.8)
    axes.set_xticks(range(len(queries)), queries)
    axes.set(title=title, ylabel="Times as fast as stock")
    axes.margins(x=0.01, y=0.1)
    axes.grid(axis="y")


def speedup_chart(bench: Bench) -> Any:
    figure = Figure(figsize=(9, 6), layout="constrained")
    top, bottom = figure.subplots(2)
    caption, star = saved(bench, "star")
    draw_speedups(top, "Star schema", star)
    draw_speedups(bottom, "Snowflake schema", saved(bench, "snowflake")[1])
    top.legend(ncols=3, loc="lower right", bbox_to_anchor=(1, 1),
               borderaxespad=0)
    figure.supxlabel(f"Unchanged queries, vacuumed tables; {caption}",
                     fontsize=8, color=GREY)
    return figure


def accuracy_chart(bench: Bench) -> Any:
    rows = saved(bench, "accuracy")[1]
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    ends = (0.5, 5e-7)
    axes.plot(list(map(accuracy.floor_bits, ends)), ends, ":", color=GREY,
              label="Floor for any structure")
    axes.plot(list(map(accuracy.textbook_bits, ends)), ends, color=GREY,
              linewidth=1, label="Textbook Bloom filter")
    for kind, marker, colour in (("fixed", "o", BLUE),
                                 ("self-sized", "x", ORANGE),
                                 ("ribbon", "s", GREEN),
                                 ("quotient", "^", PURPLE)):
        # A logarithmic axis has no place for a rate of zero.
        points = [row for row in rows
                  if row["Filter"] == kind and row["Measured"]]
        axes.plot([row["Bits a key"] for row in points],
                  [row["Measured"] for row in points], marker, color=colour,
                  markersize=5, label=f"Measured, {kind}")
    axes.set(title="False positives against size", yscale="log", xlim=0,
             xlabel="Bits a key", ylabel="False positive rate")
    axes.yaxis.set_major_formatter(
        lambda rate, _: f"{rate * 100:f}".rstrip("0").rstrip(".") + "%")
    axes.grid()
    axes.legend(loc="lower left", frameon=True, edgecolor="white",
                framealpha=1)
    return figure


def run(bench: Bench) -> None:
    folder = report.RESULTS if bench.options.is_trial else REPO / "doc"
    folder.mkdir(exist_ok=True)
    for name, chart in (("speedup", speedup_chart),
                        ("accuracy", accuracy_chart)):
        if bench.selects(name) and not bench.options.explain:
            file = folder / f"{name}.svg"
            with matplotlib.rc_context(STYLE):
                chart(bench).savefig(
                    file, metadata={"Date": None, "Creator": None})
            progress(f"Wrote {file}")
