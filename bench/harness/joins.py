"""Unchanged queries, in a stock session and in one with the library loaded."""

import statistics
from collections.abc import Iterator, Mapping, Sequence

from .bench import Bench
from .data import STATES, Dataset
from .measure import Case, Query, Result, Target, speedup
from .report import Row, times
from .server import MODES, Session


def cases(name: str, data_sql: str, queries: Mapping[str, str],
          target: Target = speedup()) -> Iterator[Case]:
    """Each query in each mode and state, named QUERY/MODE/STATE."""
    for state in STATES:
        data = Dataset(name, data_sql, state)
        for mode, settings in MODES.items():
            for title, sql in queries.items():
                yield Case(
                    f"{title}/{mode}/{state}", data,
                    subject=Query(sql, Session(data.schema, True, settings)),
                    baseline=Query(sql, Session(data.schema, False, settings)),
                    target=target, same_rows=True)


def report(bench: Bench, title: str, results: Sequence[Result],
           mean_targets: Mapping[str, Target] | None = None) -> None:
    """Lists the results, then sums up each mode and state."""
    bench.results(title, results, "Filters on", "Stock")
    groups: dict[tuple[str, str], dict[str, float]] = {}
    for result in results:
        query, mode, state = result.case.name.rsplit("/", 2)
        groups.setdefault((mode, state), {})[query] = result.ratio()
    summary: list[Row] = []
    for (mode, state), ratios in groups.items():
        mean = statistics.geometric_mean(ratios.values())
        slowest = min(ratios, key=ratios.__getitem__)
        summary.append({
            "Mode": mode, "Tables": state, "Queries": len(ratios),
            "Geometric mean": times(mean),
            "Target": mean_targets[mode].verdict(mean) if mean_targets else "",
            "Least speed-up": times(ratios[slowest]), "On": slowest})
    bench.table(f"{title}: summary", summary)
