"""Key scans and gates, where they gain the most and where they gain nothing.

In the group "miss", 99% of a nested loop's look-ups find nothing.  In "keep",
a merge join or a window keeps 1% of the keys.  In "match", no filter can help.
In "late", a gate is built at the worst moment: EXPLAIN ANALYZE tells after how
many look-ups that happens, and the timed query then ends right there.  The
method is otherwise that of the star suite, on vacuumed tables only.
"""

from collections.abc import Iterator
from typing import Any

from harness import Failure, data, joins, sqlfile
from harness.bench import Bench
from harness.measure import Case, Pace, Query, speedup
from harness.server import SERIAL, Session

TARGETS = {"miss": speedup(5, goal=20), "keep": speedup(5, goal=19),
           "match": speedup(0.95, goal=1)}
LOOPS_ONLY = (*SERIAL, "enable_hashjoin=off", "enable_mergejoin=off",
              "enable_memoize=off", "jit=off")


def lookups_before_build(plan: Any) -> int:
    """The runs of its child that the plan's gate let through."""
    if plan.get("Custom Plan Provider") == "BloomGate":
        if not plan["Look-ups Skipped"]:
            raise Failure("the gate was never built")
        return int(plan["Plans"][0]["Actual Loops"])
    return sum(map(lookups_before_build, plan.get("Plans", [])))


def late_cases(bench: Bench, dataset: data.Dataset) -> Iterator[Case]:
    loaded = Session(dataset.schema, True, LOOPS_ONLY)
    stock = Session(dataset.schema, False, LOOPS_ONLY)
    for title, template in sqlfile.templates("reach_late").items():
        name = f"late/{title}/serial/vacuumed"
        if not bench.selects(name):
            continue
        data.load(bench.server, [dataset])
        data.prewarm(bench.server, dataset)
        trial = Query(sqlfile.fill(template, count=bench.scaled(2_000_000)),
                      loaded)
        sql = sqlfile.fill(
            template, count=lookups_before_build(trial.plan(bench.server)) + 1)
        yield Case(name, dataset, subject=Query(sql, loaded),
                   baseline=Query(sql, stock), target=speedup(0.7, goal=0.9),
                   same_rows=True)


def run(bench: Bench) -> None:
    data_sql = sqlfile.script("reach_data", visits=bench.scaled(2_000_000),
                              members=bench.scaled(200_000),
                              refunds=bench.scaled(500_000))
    cases = [
        case for title, sql in sqlfile.queries("reach").items()
        for case in joins.cases("reach", data_sql, {title: sql},
                                TARGETS[title.split("/")[0]], ["vacuumed"])]
    cases += late_cases(bench, data.Dataset("reach", data_sql))
    bench.results("Key scans and gates", bench.measure(cases, Pace(seconds=2)),
                  "Filters on", "Stock")
