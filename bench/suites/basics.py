"""Building a filter, probing a stored one, and filtering a join by hand.

One process scans five million rows, of which 5% have one of a million keys.
Row keys are (bigint, int), written as a row and with bloom_key().  Aggregates
stand against count() of the same key, with hll_add_agg beside them if hll is
installed; the probe against a comparison that no row passes; the join, whose
time includes building its filter, against the same join without it.  Baselines
run in a stock session, and automatic join filters are off in the other.  The
targets are for bigint keys.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness import keys, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import Case, Query, cost, speedup
from harness.server import SERIAL, Session, value_of


@dataclass(frozen=True)
class Kind:
    column: str
    equals_nothing: str
    hll_hash: str
    key: str = "k"
    columns: str = "k"


ROW = Kind("bigint", "(k, part) = (0, 0)", "",
           key="(k, part)", columns="k, part")
KINDS = {
    "bigint": Kind("bigint", "k = 0", "hll_hash_bigint(k)"),
    "text": Kind("text", "k = ''", "hll_hash_text(k)"),
    "uuid": Kind("uuid", "k = '00000000-0000-0000-0000-000000000000'",
                 "hll_hash_any(k)"),
    "row": ROW,
    "bloom_key": replace(ROW, key="bloom_key(k, part)"),
}


def cases(bench: Bench, name: str, has_hll: bool) -> Iterator[Case]:
    kind = KINDS[name]
    data = Dataset(
        f"basics_{name}", keys.selective_sql(bench, kind.column) +
        f"CREATE TABLE stored AS SELECT bloom_agg({kind.key}) f FROM build")
    stock = Session(data.schema, False, SERIAL)
    loaded = Session(data.schema, True,
                     (*SERIAL, "bloomfilter.enable_join_filters=off"))
    unbatched = replace(loaded, settings=(
        *loaded.settings, "bloomfilter.enable_batch_scan=off"))
    variables = vars(kind) | {"rows": bench.scaled(keys.ROWS)}
    sql = sqlfile.queries("basics", **variables)
    if name == "bloom_key":
        variables["key"] = ROW.key
    count = Query(sqlfile.queries("basics", **variables)["count"], stock)
    # hll cannot hash a row.
    peers = ({"hll_add_agg": Query(sql["hll"], stock)}
             if has_hll and kind.hll_hash else {})

    def bound(value: float) -> float | None:
        return value if name == "bigint" else None

    for form, most in (("fixed", 1.3), ("self-sized", 1.6)):
        yield Case(f"build/{form}/{name}", data, Query(sql[form], loaded),
                   count, cost(bound(most)), peers)
    yield Case(f"probe/{name}", data, Query(sql["probe"], loaded),
               Query(sql["equals"], stock), cost(bound(1.4)),
               {"batch scan off": Query(sql["probe"], unbatched)})
    yield Case(f"join/{name}", data, Query(sql["filtered join"], loaded),
               Query(sql["join"], stock), speedup(bound(2)), same_rows=True)


def run(bench: Bench) -> None:
    admin = bench.server.session()
    has_hll = value_of(admin, "SELECT count(*) > 0"
                       " FROM pg_available_extensions WHERE name = 'hll'")
    if has_hll:
        admin.execute("CREATE EXTENSION IF NOT EXISTS hll")
    results = bench.measure(
        case for name in KINDS for case in cases(bench, name, has_hll))
    for work, title, subject, baseline in (
            ("build", "Building a filter", "bloom_agg", "count"),
            ("probe", "Probing a stored filter", "Probe", "Comparison"),
            ("join", "Filtering a join by hand", "Filtered", "Stock")):
        bench.results(title, [result for result in results
                              if result.case.name.startswith(work)],
                      subject, baseline)
