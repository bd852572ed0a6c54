"""The measured false positive rate, and the bits a key that it takes.

Filters of each kind, of a million sequential bigints, are probed with enough
absent keys to expect 500 false positives, or a million if that is more; at
1e-6, with 100 million.  The textbook needs 1.44 log2(1/rate) bits a key,
and no structure can do with fewer than log2(1/rate).
"""

import math

from harness import progress, sqlfile
from harness.bench import Bench
from harness.report import Figure, Row, percent, times
from harness.server import Session

TITLE = "Accuracy"
RATES = (0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6)
AGGREGATES = {"fixed": "bloom_agg(n, {keys}, {rate})",
              "self-sized": "bloom_agg(n, {rate})",
              "ribbon": "ribbon_agg(n, {rate})",
              "quotient": "quotient_agg(n, {rate})"}


def floor_bits(rate: float) -> float:
    return -math.log2(rate)


def textbook_bits(rate: float) -> float:
    return floor_bits(rate) / math.log(2)


def measure(bench: Bench, kind: str, rate: float) -> Row:
    progress(f"accuracy  {kind}/{rate:g}")
    keys = bench.scaled(1_000_000)
    probes = bench.scaled(min(max(500 / rate, 1e6), 1e8))
    sql = sqlfile.script(
        "accuracy", keys=keys, probes=probes,
        aggregate=AGGREGATES[kind].format(keys=keys, rate=rate))
    connection = bench.server.session(Session(library=True))
    bits, passed = connection.execute(sql).fetchall()[0]
    return {"Filter": kind, "Asked": percent(rate),
            "Measured": percent(passed / probes),
            "False positives": passed, "Probes": probes,
            "Bits a key": Figure(bits / keys, f"{bits / keys:.2f}"),
            "Against the textbook": times(bits / keys / textbook_bits(rate))}


def run(bench: Bench) -> None:
    bench.server.session().execute(sqlfile.script("prelude"))
    bench.table(TITLE, [measure(bench, kind, rate)
                        for kind in AGGREGATES for rate in RATES
                        if bench.selects(f"{kind}/{rate:g}")])
