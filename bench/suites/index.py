"""The bloomfilter index beside a B-tree, on three million text keys at 0.1%.

The keys take 20 bytes and come in no order.  A "built" index was made from a
full table, and a "grown" one on an empty table that was then filled.  Single
inserts come from four pgbench clients, into copies of the full table.  WAL is
that of the index alone, after each of its pages has been logged whole once.
Partition look-ups are compared with the same table without an index.
"""

from collections.abc import Iterator

from harness import sqlfile
from harness.bench import Bench
from harness.data import Dataset, load
from harness.measure import Case, Pace, Query, Undone, met_or_missed, speedup
from harness.report import Row, size, times
from harness.server import MODES, SERIAL, Session, value_of
from suites.overhead import Pgbench

METHODS = {"bloomfilter": "USING bloomfilter (reference) WITH (rate = 0.001)",
           "btree": "(reference)"}
MOST_WAL_BYTES = 250
LEAST_SIZE_RATIO = 15


def writes(data: Dataset) -> Iterator[Case]:
    session = Session(data.schema, True)

    def fill(method: str, source: str) -> Undone:
        return Undone(f"CREATE TABLE loaded (reference text);"
                      f"CREATE INDEX ON loaded {METHODS[method]}",
                      Query(f"INSERT INTO loaded {source}", session))

    def build(method: str) -> Undone:
        return Undone("SELECT", Query(
            f"CREATE INDEX ON keys {METHODS[method]}", session))

    for order, source in {
            "unordered": "TABLE keys",
            "ascending": "SELECT 'ref-' || 1e15::bigint + row_number() OVER ()"
                         " FROM keys"}.items():
        yield Case(f"load/{order}", data, fill("bloomfilter", source),
                   fill("btree", source), speedup(1, goal=2))
    yield Case("build", data, build("bloomfilter"), build("btree"),
               speedup(3, goal=10))


def probes(data: Dataset) -> Iterator[Case]:
    # Memoize and a hash join would spare the B-tree some of its look-ups.
    stock = Session(data.schema, settings=(
        *SERIAL, "jit=off", "enable_hashjoin=off", "enable_mergejoin=off",
        "enable_memoize=off"))
    look_up = ("SELECT count(*) FROM absent a WHERE EXISTS"
               " (SELECT FROM with_{} t WHERE t.reference = a.reference)")
    for index in ("built", "grown"):
        yield Case(f"contains/{index}", data, Query(
            "SELECT count(*) FROM absent"
            f" WHERE bloom_index_contains('{index}', reference)", stock),
            Query(look_up.format("btree"), stock), speedup(2, goal=5))


def partitions(data: Dataset) -> Iterator[Case]:
    find = "SELECT * FROM {} WHERE reference = {}"
    for mode, settings in MODES.items():
        session = Session(data.schema, True, settings)
        for key, value in {"literal": "reference(42)",
                           "unknown": "(SELECT reference(42))"}.items():
            yield Case(f"partitions/{key}/{mode}", data,
                       Query(find.format("orders", value), session),
                       Query(find.format("bare_orders", value), session),
                       speedup(20, goal=80), same_rows=True)
    session = Session(data.schema, True)
    for name, table, condition in (
            ("one-table", "with_built", "= reference(42)"),
            ("every-partition", "orders",
             "= ANY (ARRAY(SELECT reference(generate_series(1, 100))))")):
        bare = "keys" if table == "with_built" else "bare_orders"
        count = "SELECT count(*) FROM {} WHERE reference " + condition
        yield Case(f"present/{name}", data,
                   Query(count.format(table), session),
                   Query(count.format(bare), session), speedup(0.95),
                   same_rows=True)


def single_inserts(bench: Bench, data: Dataset) -> Iterator[Case]:
    def insert(table: str) -> Pgbench:
        return Pgbench((f"--file={sqlfile.path('index_insert')}",
                        f"--define=table={table}", "--client=4",
                        f"--transactions={bench.scaled(5_000)}",
                        "--random-seed=time"), Session(data.schema, True))

    for index in ("built", "grown"):
        yield Case(f"insert/{index}", data, insert(f"with_{index}"),
                   insert("with_btree"), speedup(1, goal=1.5))


def footprints(bench: Bench, data: Dataset) -> Iterator[Row]:
    connection = bench.server.session(Session(data.schema, True))
    count = bench.scaled(100_000)

    def wal(table: str) -> float:
        insert = (f"INSERT INTO {table} SELECT reference((random() * 1e15)"
                  f"::bigint) FROM generate_series(1, {count})")
        with connection.transaction(force_rollback=True):
            connection.execute(insert)
            plan = value_of(connection,
                            f"EXPLAIN (ANALYZE, WAL, FORMAT JSON) {insert}")
        return float(plan[0]["Plan"]["WAL Bytes"]) / count

    sizes = {index: value_of(connection, "SELECT pg_relation_size(%s)", index)
             for index in ("btree", "built", "grown")}
    heap = wal("keys")
    for index, index_size in sizes.items():
        ratio = sizes["btree"] / index_size
        logged = round(wal(f"with_{index}") - heap)
        row: Row = {"Index": index, "Size": size(index_size),
                    "Under the B-tree's": times(ratio),
                    "WAL bytes a key": logged}
        is_small = met_or_missed(ratio >= LEAST_SIZE_RATIO)
        yield row if index == "btree" else {
            **row, "Targets":
            f"≥ {LEAST_SIZE_RATIO}x: {is_small}"
            f"; < {MOST_WAL_BYTES}: {met_or_missed(logged < MOST_WAL_BYTES)}"}


def run(bench: Bench) -> None:
    script = sqlfile.script("index_data", keys=bench.scaled(3_000_000))
    data = Dataset("index", script)
    bench.results("Loading and building", bench.measure(writes(data)),
                  "bloomfilter", "B-tree")
    bench.results("A million absent keys", bench.measure(probes(data)),
                  "bloom_index_contains", "B-tree")
    bench.results("Finding a row", bench.measure(partitions(data), Pace(4)),
                  "bloomfilter", "No index")

    # These change their tables, so they have a copy, which is made anew.
    copy = Dataset("index_written", script)
    bench.server.session().execute(
        f"DROP SCHEMA IF EXISTS {copy.schema} CASCADE")
    if bench.selects("footprint") and not bench.options.explain:
        load(bench.server, [copy])
        bench.table("Footprint", list(footprints(bench, copy)))
    bench.results("Single inserts",
                  bench.measure(single_inserts(bench, copy), Pace(15)),
                  "bloomfilter", "B-tree")
