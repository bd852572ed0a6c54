"""Join filters on the star, with its fact table in 24 partitions.

The rows, queries and method are those of the star suite.  The partitions are
equal ranges of the order date.  The queries reach that date only through a
join, so the server prunes no partition.
"""

from harness import joins, sqlfile
from harness.bench import Bench
from harness.measure import speedup
from harness.server import MODES

from . import star


def run(bench: Bench) -> None:
    cases = joins.cases("partitioned",
                        star.data_sql(bench, partition_length="101 days"),
                        sqlfile.queries("star"))
    joins.report(bench, "Star schema in 24 partitions", bench.measure(cases),
                 dict.fromkeys(MODES, speedup(3, goal=6)))
