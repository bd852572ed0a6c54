"""Join filters on the shape of the Star Schema Benchmark.

Six million fact rows, four dimensions and thirteen queries, with that
benchmark's columns and selectivities and no index but the primary keys.  Each
query runs in a stock session and in one with the library loaded, and must
return the same rows in both.  It does so serially and with default
parallelism, on vacuumed tables and on a copy that was never vacuumed.
"""

from harness import joins, sqlfile
from harness.bench import Bench
from harness.measure import speedup


def data_sql(bench: Bench, partition_length: str | None = None,
             is_ordered: bool = False) -> str:
    key = "lo_orderkey, lo_linenumber"
    return (
        sqlfile.script("vocabulary", orders=bench.scaled(1_500_000))
        + sqlfile.script(
            "star_data", customers=bench.scaled(30_000),
            suppliers=bench.scaled(2_000), parts=bench.scaled(200_000),
            partition_length=f"'{partition_length}'"
                             if partition_length else "NULL",
            partitioning="PARTITION BY RANGE (lo_orderdate)"
                         if partition_length else "",
            fact_order="ORDER BY day, line" if is_ordered else "",
            fact_key=f"{key}, lo_orderdate" if partition_length else key))


def run(bench: Bench) -> None:
    cases = joins.cases("star", data_sql(bench), sqlfile.queries("star"))
    joins.report(bench, "Star schema", bench.measure(cases),
                 {"serial": speedup(5.5, goal=10),
                  "parallel": speedup(3.8, goal=7)})
