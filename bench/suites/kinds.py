"""Ribbon and quotient filters beside Bloom filters, and shrinking.

Everything runs in one process under the default work_mem, at 1%, on a table of
a million bigints and one of ten million.  A scan probes the table's keys with
a stored filter of as many, of which a tenth are present.  A removal takes all
the keys out.  Then filters of 50 million keys are built in parallel, and must
hold every key and keep their rate.
"""

from collections.abc import Iterator

from harness import Failure, data, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import Case, Pace, Query, cost, met_or_missed
from harness.report import Figure, Row, percent, times
from harness.server import SERIAL, Session, value_of

SQL = sqlfile.templates("kinds")
MOST_SHRUNK_EXCESS = 1.2

# The most that each may cost, beside a Bloom filter that can do the same.
COSTS: dict[tuple[str, str], dict[str, float]] = {
    ("ribbon", "bloom"): {"build": 2, "scan": 1.6},
    ("quotient", "counting_bloom"): {"build": 2, "scan": 2, "remove": 2}}


def timings(bench: Bench, keys: int) -> Iterator[Case]:
    tables = Dataset(f"kinds_{keys}", sqlfile.fill(SQL["data"], keys=keys))
    session = Session(tables.schema, True, SERIAL)

    def query(work: str, kind: str) -> Query:
        return Query(sqlfile.fill(SQL[work], kind=kind, keys=keys,
                                  aggregate=f"{kind}_agg"), session)

    for (kind, peer), costs in COSTS.items():
        for work, most in costs.items():
            yield Case(f"{kind}/{work}/{keys}", tables, query(work, kind),
                       query(work, peer), cost(most))


def largest(bench: Bench, kind: str, rate: float) -> Row:
    keys, probes = bench.scaled(50_000_000), bench.scaled(20_000_000)
    tables = Dataset(f"scale_{keys}", sqlfile.script("scale_data", keys=keys))
    data.load(bench.server, [tables])
    size, found, passed = bench.server.session(
        Session(tables.schema, True)).execute(sqlfile.fill(
            SQL["largest"], aggregate=f"{kind}_agg", rate=rate,
            probes=probes)).fetchall()[0]
    if found != keys:
        raise Failure(f"a {kind} filter lost {keys - found} keys")
    return {"Kind": kind, "Asked": percent(rate),
            "Measured": percent(passed / probes), "False positives": passed,
            "Bits a key": Figure(size * 8 / keys, f"{size * 8 / keys:.2f}")}


def shrunk(bench: Bench, rate: float) -> Row:
    connection = bench.server.session(Session(library=True))
    connection.execute(sqlfile.script("prelude"))
    excess = float(value_of(connection, sqlfile.fill(
        SQL["shrink"], keys=bench.scaled(1_000_000), rate=rate)))
    return {"Rate": percent(rate), "Over the right size": times(excess),
            "Target": f"≤ {MOST_SHRUNK_EXCESS}x: "
                      f"{met_or_missed(excess <= MOST_SHRUNK_EXCESS)}"}


def run(bench: Bench) -> None:
    cases = [case for keys in (1_000_000, 10_000_000)
             for case in timings(bench, bench.scaled(keys))]
    bench.results("Beside Bloom filters", bench.measure(cases, Pace(3, 5)),
                  "This kind", "Bloom")
    if bench.options.explain:
        return
    bench.table("Shrunk from twenty times the capacity",
                [shrunk(bench, rate) for rate in (0.01, 1e-4)
                 if bench.selects(f"shrink/{rate:g}")])
    bench.table("50 million keys",
                [largest(bench, kind, rate) for kind, _ in COSTS
                 for rate in (0.1, 0.01, 1e-4, 1e-6)
                 if bench.selects(f"largest/{kind}/{rate:g}")])
