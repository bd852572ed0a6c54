"""Join filters on an event table with a BRIN index on its time column.

Three million events of 200,000 users, over 360 days, are joined to the 5% of
users who are admins, for the last 30 and 90 days.  The key is a uuid or a
bigint.  The planner reads the events by a bitmap scan, and --explain shows it.
The method is that of the star suite.
"""

from harness import joins, sqlfile
from harness.bench import Bench
from harness.measure import speedup
from harness.server import MODES


def run(bench: Bench) -> None:
    data_sql = sqlfile.script("brin_data", events=bench.scaled(3_000_000),
                              users=bench.scaled(200_000))
    queries = {
        f"{key}/{days} days": sqlfile.queries("brin", key=key, days=days)["q"]
        for key in ("user_id", "user_number") for days in (30, 90)}
    joins.report(bench, "Events under BRIN",
                 bench.measure(joins.cases("brin", data_sql, queries)),
                 dict.fromkeys(MODES, speedup(2.5, goal=4)))
