"""Join filters on five million rows and a million keys, 5% matching.

The keys are bigints spread over all 64 bits, dense bigints (one in twenty of
a range), text of 25 characters, and uuids.  The method is that of the star
suite.
"""

from harness import joins, keys, sqlfile
from harness.bench import Bench
from harness.measure import speedup

LEAST_SPEEDUP = {"bigint": 3.5, "dense": 3.5, "text": 2.5, "uuid": 2.5}


def run(bench: Bench) -> None:
    join = sqlfile.queries("two_tables")["join"]
    cases = [case for kind, least in LEAST_SPEEDUP.items()
             for case in joins.cases(kind, keys.selective_sql(bench, kind),
                                     {kind: join}, speedup(least, goal=6))]
    joins.report(bench, "A join in which 5% of rows match",
                 bench.measure(cases))
