"""Join filters on the shape of TPC-DS.

Sales and returns in three channels, an inventory and their dimensions, at
about scale factor 1, with no index but the primary keys.  The facts use five
of the calendar's 200 years, so the planner expects a fortieth of the rows that
a range of dates selects, and often chooses nested loops.  The method is that
of the snowflake suite, on vacuumed tables only.  The data and the eighteen
queries are not those of TPC-DS, and the results cannot be compared with any.
"""

from harness import joins, sqlfile
from harness.bench import Bench
from harness.measure import Pace, speedup


def run(bench: Bench) -> None:
    data_sql = sqlfile.script(
        "retail_data", items=bench.scaled(18_000),
        customers=bench.scaled(100_000), addresses=bench.scaled(50_000),
        demographics=bench.scaled(1_920_800), tickets=bench.scaled(240_000),
        catalog_orders=bench.scaled(160_000), web_orders=bench.scaled(60_000))
    cases = joins.cases("retail", data_sql, sqlfile.queries("retail"),
                        speedup(0.95, goal=1), states=["vacuumed"])
    results = bench.measure(cases, Pace(seconds=1, fewest_rounds=1))
    joins.report(bench, "Retail warehouse", results,
                 {"serial": speedup(2.1, goal=3), "parallel": speedup()})
