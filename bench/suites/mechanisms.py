"""How much of the star's gain comes from each mechanism.

The star suite's queries run serially with more and more of the extension at
work, all in one interleaved run.  Each row adds one mechanism to those above
it.  Its share is its part of the whole gain, on a logarithmic scale.  The
order matters: a mechanism that comes later would look smaller on its own.
"""

import math
import statistics

from harness import sqlfile
from harness.bench import Bench
from harness.data import STATES, Dataset
from harness.measure import Case, Pace, Query, Result, speedup
from harness.report import Cell, Row, percent, times
from harness.server import SERIAL, Session

from . import star

LAST = "bloomfilter.debug_last_mechanism"
STEPS = {
    "Join filters, a row at a time": "bloomfilter.enable_batch_scan=off",
    "A page at a time": f"{LAST}=page_path",
    "Batched quals": f"{LAST}=batched_quals",
    "Guessing the next buffer": f"{LAST}=buffer_guesses",
    "Prefetching it": f"{LAST}=prefetching",
    "Deferring JIT": f"{LAST}=deferred_jit",
}


def case(name: str, sql: str, data: Dataset) -> Case:
    steps = {
        step: Query(sql, Session(data.schema, True, (*SERIAL, setting)))
        for step, setting in STEPS.items()}
    return Case(f"{name}/{data.state}", data, subject=steps.popitem()[1],
                baseline=Query(sql, Session(data.schema, False, SERIAL)),
                target=speedup(), peers=steps, same_rows=True)


def rows(results: list[Result]) -> list[Row]:
    variants = [*list(STEPS)[:-1], "subject"]
    means = [statistics.geometric_mean(result.ratio(variant)
                                       for result in results)
             for variant in variants]
    table: list[Row] = []
    for step, mean, before in zip(STEPS, means, [1.0, *means]):
        share: Cell = percent(math.log(mean / before) / math.log(means[-1]))
        table.append({"Adding": step, "Speed-up so far": times(mean),
                      "Factor": times(mean / before), "Share": share})
    return table


def run(bench: Bench) -> None:
    for state in STATES:
        data = Dataset("star", star.data_sql(bench), state)
        results = bench.measure(
            [case(name, sql, data)
             for name, sql in sqlfile.queries("star").items()],
            Pace(fewest_rounds=5))
        if results:
            bench.table(f"The star's mechanisms, {state}", rows(results))
