"""Join filters on the event warehouse of a software service.

Three million events of the last 360 days, in monthly partitions, belong to
200,000 users in 20,000 accounts.  The twenty queries are of the kinds that BI
tools, ORMs and dbt write: through views and CTEs, on keys that are uuids, text
or expressions, prepared, under row security, and writing their result.  A
statement that writes is compared by what it wrote, and its commit is not
timed.  The data ends on the day of loading, in UTC, so --existing loads it
anew each day.  The method is otherwise that of the snowflake suite, on
vacuumed tables only.
"""

from datetime import datetime, timezone

from harness import joins, sqlfile
from harness.bench import Bench
from harness.measure import Pace, speedup


def run(bench: Bench) -> None:
    data_sql = sqlfile.script(
        "events_data", today=f"'{datetime.now(timezone.utc).date()}'",
        accounts=bench.scaled(20_000), users=bench.scaled(200_000),
        events=bench.scaled(3_000_000), tickets=bench.scaled(60_000))
    cases = joins.cases("events", data_sql, sqlfile.queries("events"),
                        speedup(0.95, goal=1), states=["vacuumed"],
                        settings=["timezone=UTC"])
    results = bench.measure(cases, Pace(seconds=1, fewest_rounds=1))
    joins.report(bench, "Event warehouse", results,
                 {"serial": speedup(2.1, goal=3),
                  "parallel": speedup(1.7, goal=3)})
