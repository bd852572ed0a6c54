"""Joins to one month or week of a star whose facts lie in order of date.

The rows and the method are those of the star suite, on vacuumed tables.  The
facts are in monthly partitions, or in one table under a BRIN index.  Pages are
the buffers that the whole query touches, as a share of stock's.  For a table
five times the size of shared_buffers, add --shared-buffers 128MB.
"""

from dataclasses import replace

from harness import joins, sqlfile
from harness.bench import Bench
from harness.measure import Case, Query, Variant, speedup
from harness.report import Row, percent
from harness.server import MODES, Server

from . import star

QUERIES = ("q1.2", "q1.3", "q3.4")


def pages_touched(query: Variant, server: Server) -> int:
    assert isinstance(query, Query)
    plan = query.plan(server)
    return int(plan["Shared Hit Blocks"] + plan["Shared Read Blocks"])


def with_pages(case: Case) -> Case:
    def pages(server: Server) -> Row:
        return {"Pages": percent(pages_touched(case.subject, server)
                                 / pages_touched(case.baseline, server))}

    return replace(case, details=pages)


def run(bench: Bench) -> None:
    layouts = {
        "months": star.data_sql(bench, partition_length="1 month",
                                is_ordered=True),
        "brin": star.data_sql(bench, is_ordered=True)
        + "CREATE INDEX ON lineorder USING brin (lo_orderdate);"}
    queries = sqlfile.queries("star")
    cases = [
        with_pages(case) for layout, data_sql in layouts.items()
        for case in joins.cases(
            f"star_{layout}", data_sql,
            {f"{layout}/{name}": queries[name] for name in QUERIES},
            speedup(20, goal=50), states=["vacuumed"])]
    joins.report(bench, "A month or a week of the star", bench.measure(cases),
                 dict.fromkeys(MODES, speedup(20, goal=50)))
