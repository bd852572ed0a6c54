"""Peak memory of a partitionwise join, with filters and without.

Two tables of ten million keys are joined in 32 pairs of hash partitions, so
that one query has 32 hash joins.  Every key matches, and the planner sees that
no filter would pay, so a second session forces one on every join.  Memory is
the private memory of all the query's processes, and their dynamic shared
memory, at the highest of three runs.
"""

from harness import data, memory, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import cost
from harness.report import Row, size, times
from harness.server import MODES, Session

QUERY = "SELECT count(*) FROM left_keys JOIN right_keys USING (k)"
SETTINGS = ("jit=off", "enable_partitionwise_join=on",
            "enable_parallel_append=off")
FILTERS = {"default": (), "forced": ("bloomfilter.min_probe_rows=0",)}


def peak(bench: Bench, session: Session) -> int:
    return max(memory.watch_statement(bench.server, session, QUERY)
               .peak_with_shared_bytes for _ in range(3))


def run(bench: Bench) -> None:
    tables = Dataset("partitionwise", sqlfile.script(
        "partitionwise_data", keys=bench.scaled(10_000_000)))
    rows: list[Row] = []
    for mode, settings in MODES.items():
        for filters, forcing in FILTERS.items():
            name = f"{filters}/{mode}"
            if not bench.selects(name) or bench.options.explain:
                continue
            data.load(bench.server, [tables])
            common = (*SETTINGS, *settings)
            stock = peak(bench, Session(tables.schema, False, common))
            ours = peak(bench,
                        Session(tables.schema, True, (*common, *forcing)))
            ratio = ours / max(stock, 1)
            rows.append({"Case": name, "Stock": size(stock),
                         "Filters on": size(ours), "Cost": times(ratio),
                         "Target": cost(1.5).verdict(ratio)})
    bench.table("Peak memory of a partitionwise join", rows)
