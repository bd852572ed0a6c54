"""Tables of results, as Markdown and as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import BENCH, progress
from .options import Options

RESULTS = BENCH / "results"


@dataclass(frozen=True)
class Figure:
    """A value for the JSON, and how the Markdown shows it."""

    value: Any
    text: str


Cell = str | int | Figure
Row = Mapping[str, Cell]
Tables = dict[str, Sequence[Row]]


def scaled(value: float, units: Sequence[str], step: int) -> str:
    for unit in units:
        if value < 999.5 or unit == units[-1]:
            break
        value /= step
    return f"{value:.3g} {unit}"


def duration(seconds: float) -> Figure:
    units = ["ns", "µs", "ms", "s"]
    return Figure(seconds, scaled(seconds * 1e9, units, 1000))


def size(count: int) -> Figure:
    return Figure(count, scaled(count, ["B", "KiB", "MiB", "GiB"], 1024))


def times(ratio: float) -> Figure:
    return Figure(ratio, f"{ratio:.2f}x")


def percent(share: float) -> Figure:
    return Figure(share, f"{share * 100:.3g}%")


def text(cell: Cell) -> str:
    if isinstance(cell, Figure):
        return cell.text
    return f"{cell:,}" if isinstance(cell, int) else cell.replace("|", r"\|")


def markdown(title: str, rows: Sequence[Row]) -> str:
    columns = list(dict.fromkeys(
        column for row in rows for column, cell in row.items() if text(cell)))
    lines = [columns] + [[text(row.get(column, "")) for column in columns]
                         for row in rows]
    widths = [max(map(len, cells)) for cells in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    return f"## {title}\n\n" + "".join(
        "| " + " | ".join(map(str.ljust, line, widths)) + " |\n"
        for line in lines)


def path(suite: str, major_version: int | str, trial: bool) -> Path:
    """Trials are kept apart, so that they never replace a full run."""
    ending = "-trial" if trial else ""
    return RESULTS / f"{suite}-pg{major_version}{ending}.json"


def save(suite: str, options: Options, environment: Mapping[str, str],
         tables: Tables) -> None:
    for name, value in environment.items():
        print(f"- {name}: {value}")
    print(flush=True)
    file = path(suite, environment["PostgreSQL"].split(".")[0],
                options.is_trial)
    RESULTS.mkdir(exist_ok=True)
    file.write_text(json.dumps(
        {"suite": suite, "environment": environment, "tables": tables},
        default=lambda figure: figure.value, indent=1) + "\n")
    progress(f"Wrote {file}")
