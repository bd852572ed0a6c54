"""Every function, operator, aggregate and cast, beside a baseline.

Calls run in one process, for each kind of filter and for the index, on 10,
3,000, 300,000 and, of bigints, 3 million keys.  Those that take keys run for
each class of key.  A baseline does the least that the call must: it looks at
each key, or reads or copies the same bytes as a bytea.  bench/sql/calls_*.sql
pairs them.  A gap is a reason to look, not yet a fault: a checksum or a sizing
has no counterpart in a baseline.

The case "catalog" fails if the extension has anything that SQL can call and
that no case here does.
"""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from harness import Failure, data, progress, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import (Case, Pace, Query, Result, Sample, Undone,
                             Variant, cost)
from harness.server import SERIAL, Server, Session

KEYS = {
    "bigint": "n * 7919",
    "numeric": "n * 1.25",
    "float": "n / 7::float8",
    "text": "'user' || n || '@example.com'",
    "timestamp": "timestamp '2020-01-01' + n * interval '1 second'",
    "timestamptz": "to_timestamp(n)",
    "time": "time '00:00' + n * interval '1 ms'",
    "interval": "n * interval '1 minute'",
    "uuid": "md5(n::text)::uuid",
    "bytea": "sha256(int8send(n))",
    "boolean": "n % 2 = 0",
    "inet": "inet '10.0.0.0' + n",
    "macaddr": "lpad(to_hex(n), 12, '0')::macaddr",
    "oid": "n::oid",
    "jsonb": "jsonb_build_object('id', n, 'tag', 'new')",
    "row": "ROW(n, 'label')::pair",
    "array": "ARRAY[n, n + 1, n + 2]",
}
TYPES = {"plain": "bloomfilter", "counting": "counting_bloomfilter",
         "ribbon": "bloomfilter", "quotient": "counting_bloomfilter",
         "bloomkey": "bloomkey"}
# The start of each kind's function names, and the groups of calls that it has.
KINDS = {
    "plain": ("bloom", {"any", "fixed", "bloom", "plain"}),
    "counting": ("counting_bloom", {"any", "fixed", "bloom", "counting"}),
    "ribbon": ("ribbon", {"any"}),
    "quotient": ("quotient", {"any", "fixed", "counting"}),
}
# Keys in a filter, and copies of it for calls on one filter at a time.
SIZES = {"tiny": (10, 30_000), "medium": (3_000, 300), "large": (300_000, 4),
         "huge": (3_000_000, 2)}
PROBES = 30_000
# Calls that take no keys run on filters of this class.
ANY_CLASS = "bigint"

Variables = Mapping[str, object]


@dataclass(frozen=True)
class Receive:
    """Binary COPY of values that are read and then thrown away."""

    column: str
    table: str
    session: Session

    def explain(self, server: Server) -> str:
        return (f"COPY {self.table} ({self.column}) FROM STDIN (FORMAT binary)"
                " WHERE false")

    def run(self, server: Server) -> Sample:
        cursor = server.session(self.session).cursor()
        with cursor.copy(f"COPY {self.table} ({self.column}) TO STDOUT"
                         " (FORMAT binary)") as source:
            payload = b"".join(source)
        start = time.perf_counter()
        with cursor.copy(self.explain(server)) as sink:
            sink.write(payload)
        return Sample(time.perf_counter() - start)


def dataset(name: str, key_class: str, variables: Variables) -> Dataset:
    sql = sqlfile.templates("calls_data")
    parts = [sqlfile.fill(sql[part], **variables)
             for part in ("keys", "indexes")]
    # An array of arrays is one array, not a list of array keys.
    if key_class != "array":
        parts.append(sqlfile.fill(sql["arrays"], **variables))
    if key_class == ANY_CLASS:
        parts.append(sqlfile.fill(sql["bloomkeys"], **variables))
    for kind in KINDS:
        for part in ["filters"] + ["pairs"] * (key_class == ANY_CLASS):
            parts.append(sqlfile.fill(sql[part], **names(kind, variables)))
    return Dataset(f"calls_{key_class}_{name}", ";".join(parts))


def names(kind: str, variables: Variables) -> Variables:
    prefix, groups = KINDS[kind]
    capacity = f"{variables['size']}, " * ("fixed" in groups)
    return {**variables, "kind": kind, "pairs": f"{kind}_pairs",
            "type": TYPES[kind], "agg": f"{prefix}_agg",
            "empty": f"{prefix}_empty", "parameters": f"{capacity}0.01"}


def calls(kind: str, key_class: str,
          variables: Variables) -> Iterator[tuple[str, str]]:
    """The name of each call, and its statement followed by its baseline's."""
    files = ["calls_keys"] + ["calls_filters"] * (key_class == ANY_CLASS)
    for file in files:
        for title, sql in sqlfile.queries(file, **variables).items():
            group, call = title.split("/", 1)
            if group in KINDS[kind][1] and not (
                    key_class == "array" and "FROM arrays" in sql):
                yield call, sql


def type_calls(server: Server, kind: str) -> Iterator[tuple[str, str]]:
    cursor = server.session().execute(sqlfile.templates("catalog")["type"],
                                      [TYPES[kind]])
    functions = zip(("input", "output", "send", "compare", "hash",
                     "hash_extended"), cursor.fetchall()[0])
    yield from sqlfile.queries("calls_types", pairs=f"{kind}_pairs",
                               **dict(functions)).items()


def cases(bench: Bench, key_class: str, size: str) -> Iterator[Case]:
    keys, copies = SIZES[size]
    probes = bench.scaled(PROBES)
    if size in ("large", "huge"):
        keys = bench.scaled(keys)
    else:
        copies = bench.scaled(copies)
    variables = {"key": KEYS[key_class], "size": keys, "copies": copies,
                 "groups": max(1, probes // keys), "probes": probes}
    tables = dataset(size, key_class, variables)
    session = Session(tables.schema, True, SERIAL)

    def case(call: str, kind: str, subject: Variant,
             baseline: Variant) -> Case:
        return Case(f"{call}/{kind}/{key_class}/{size}", tables, subject,
                    baseline, cost())

    def queries(sql: str) -> list[Query]:
        return [Query(statement, session) for statement in sql.split(";\n")]

    def repeatable(query: Query) -> Variant:
        if query.sql.startswith("SELECT"):
            return query
        return Undone("SELECT", query)

    for kind in KINDS:
        for call, sql in calls(kind, key_class, names(kind, variables)):
            yield case(call, kind, *queries(sql))
    for call, sql in sqlfile.queries("calls_index", **variables).items():
        yield case(call, "index", *map(repeatable, queries(sql)))
    if key_class != ANY_CLASS:
        return
    # A bloomkey has only one size.
    for kind in list(TYPES) if size == "tiny" else list(KINDS):
        for call, sql in type_calls(bench.server, kind):
            yield case(call, kind, *queries(sql))
        yield case("receive", kind, Receive("f", f"{kind}_pairs", session),
                   Receive("bytes", f"{kind}_pairs", session))


def check_catalog(bench: Bench) -> None:
    """Makes a view of each call, and asks the server what none of them use."""
    sample = list(cases(bench, ANY_CLASS, "tiny"))
    tables = sample[0].data
    assert tables is not None
    data.load(bench.server, [tables])
    with bench.server.connect(Session(tables.schema)) as connection:
        for number, case in enumerate(sample):
            if isinstance(case.subject, Query):
                connection.execute(f"CREATE TEMP VIEW call_{number} AS SELECT"
                                   f" FROM ({case.subject.sql}) AS call")
        untimed = [row[0] for row in connection.execute(
            sqlfile.templates("catalog")["untimed"])]
    if untimed:
        raise Failure("bench/sql/calls_*.sql has no case for:\n  "
                      + "\n  ".join(untimed))
    progress("calls  catalog: everything callable has a case")


def run(bench: Bench) -> None:
    if bench.selects("catalog") and not bench.options.explain:
        check_catalog(bench)
    results = bench.measure(
        (case for key_class in KEYS for size in SIZES
         if size != "huge" or key_class == ANY_CLASS
         for case in cases(bench, key_class, size)), Pace(seconds=0.03))
    results.sort(key=Result.ratio, reverse=True)
    worst: dict[str, Result] = {}
    for result in results:
        worst.setdefault(result.case.name.rsplit("/", 2)[0], result)
    bench.results("The worst gap of each call", worst.values(),
                  "Call", "Baseline")
    bench.results("Every call, worst first", results, "Call", "Baseline")
