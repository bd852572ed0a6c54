"""Unchanged queries, in a stock session and in one with the library loaded."""

import statistics
from collections.abc import Iterator, Mapping, Sequence

from . import sqlfile
from .bench import Bench
from .data import STATES, Dataset
from .measure import Case, Query, Result, Script, Target, Variant, speedup
from .report import Row, times
from .server import MODES, Session


def variant(sql: str, session: Session) -> Variant:
    if ";\n" in sql:
        return Script(sql, session)
    return Query(sql, session)


def cases(name: str, data_sql: str, queries: Mapping[str, str],
          target: Target = speedup(), states: Sequence[str] = STATES,
          settings: Sequence[str] = ()) -> Iterator[Case]:
    """Each query in each mode and state, named QUERY/MODE/STATE.

    A query's leading SET lines are further settings of both its sessions.  If
    several statements remain, they are a Script.
    """
    for state in states:
        data = Dataset(name, data_sql, state)
        for mode, mode_settings in MODES.items():
            for title, text in queries.items():
                sql, own_settings = sqlfile.split_settings(text)
                chosen = (*mode_settings, *settings, *own_settings)
                loaded = Session(data.schema, True, chosen)
                stock = Session(data.schema, False, chosen)
                yield Case(
                    f"{title}/{mode}/{state}", data,
                    subject=variant(sql, loaded), baseline=variant(sql, stock),
                    target=target, same_rows=True,
                    same_clock=(loaded, stock) if "now()" in sql else ())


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
