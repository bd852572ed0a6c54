"""Queries that were written to make the filters a loss.

Each is serial, and none should be slower than stock.  They are in groups, and
bench/sql/adverse_GROUP.sql says what each query is after.  A query's leading
SET lines are settings of both its sessions.  Queries with a hand-written test
need the library, so their baseline is enable_batch_scan = off.  The JIT group
means little on a server that was built without JIT.
"""

from collections.abc import Iterator

from harness import sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import Case, Pace, Query, speedup
from harness.server import SERIAL, Session

GROUPS = ("order", "stored", "jit", "build", "quals", "short", "skip",
          "costing")


def cases(bench: Bench, group: str) -> Iterator[Case]:
    data = Dataset(f"adverse_{group}", sqlfile.script(
        f"adverse_{group}_data", million=bench.scaled(1_000_000)))
    for name, text in sqlfile.templates(f"adverse_{group}").items():
        sql, own_settings = sqlfile.split_settings(text)
        settings = (*SERIAL, *own_settings)
        baseline = (
            Session(data.schema, True,
                    (*settings, "bloomfilter.enable_batch_scan=off"))
            if "<@" in sql else Session(data.schema, False, settings))
        yield Case(f"{group}/{name}", data,
                   subject=Query(sql, Session(data.schema, True, settings)),
                   baseline=Query(sql, baseline),
                   target=speedup(0.95, goal=1), same_rows=True)


def run(bench: Bench) -> None:
    results = bench.measure(
        [case for group in GROUPS for case in cases(bench, group)],
        Pace(seconds=4, fewest_rounds=5))
    bench.results("Adverse queries", results, "Filters on", "Stock")
