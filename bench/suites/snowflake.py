"""Join filters on the shape of TPC-H.

Its eight tables at scale factor 1, with its columns and selectivities, and the
twenty queries that join.  Besides the primary keys there is one index, on
lineitem (l_partkey, l_suppkey), without which stock PostgreSQL does not finish
the correlated queries 17 and 20 in minutes.  The method is that of the star
suite, but the slowest queries get a single timed round unless --rounds asks
for more.  These are not TPC-H results, and cannot be compared with any.
"""

from harness import joins, sqlfile
from harness.bench import Bench
from harness.measure import Pace, speedup


def run(bench: Bench) -> None:
    suppliers = bench.scaled(10_000)
    data_sql = (
        sqlfile.script("vocabulary", orders=bench.scaled(1_500_000))
        + sqlfile.script("snowflake_data", suppliers=suppliers,
                         customers=bench.scaled(150_000),
                         parts=bench.scaled(200_000)))
    cases = joins.cases("snowflake", data_sql,
                        sqlfile.queries("snowflake", suppliers=suppliers))
    results = bench.measure(cases, Pace(seconds=1, fewest_rounds=1))
    joins.report(bench, "Snowflake schema", results,
                 {"serial": speedup(1.55, goal=2),
                  "parallel": speedup(1.4, goal=2)})
