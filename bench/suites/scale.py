"""Time and peak memory at one size and at ten times it, and the limits.

Each piece of work runs once, in a new session, under the default work_mem:
100 million keys self-sized, and 20 million in a fixed filter of 115 MiB,
serially and in parallel; 500 groups with fixed filters of 1.2 MB; a million
groups of ten keys; and a 500 MiB filter built, probed with ten million absent
keys, dumped by pg_dump and restored by psql.  The restored filter must give
the same answers.  Memory is the private memory of the backend and its workers
together.

Then a backend that may grow by no more than 64 MiB is asked for something past
each limit, and must refuse for that reason and not for want of memory.
"""

import re
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping

import psycopg

from harness import Failure, data, memory, progress, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import Query
from harness.memory import Usage
from harness.report import Row, duration, percent, times
from harness.server import MODES, Connection, Session, value_of

MEBIBYTE = 1024 * 1024
HEADROOM = 64 * MEBIBYTE
TOOLS = Dataset("scale", sqlfile.script("filter_tools"))
SQL = sqlfile.templates("scale")

# For each step, what it used and what else it found.
Steps = Iterator[tuple[str, Usage, Row]]


def aggregate(bench: Bench, sql: str, keys: int, mode: str) -> Steps:
    keys = bench.scaled(keys)
    tables = Dataset(f"scale_{keys}", sqlfile.script("scale_data", keys=keys))
    data.load(bench.server, [tables])
    session = Session(tables.schema, True, MODES[mode])
    if bench.options.explain:
        print(Query(sql, session).explain(bench.server))
    else:
        yield "", memory.watch_statement(bench.server, session, sql), {}


def huge_filter(bench: Bench, mebibytes: int, probes: int) -> Steps:
    server = bench.server
    data.load(server, [TOOLS])
    probes = bench.scaled(probes)
    sql = sqlfile.queries("scale", bytes=bench.scaled(mebibytes * MEBIBYTE),
                          probes=probes)
    session = Session(TOOLS.schema, True)

    def drop() -> None:
        server.session(session).execute("DROP TABLE IF EXISTS huge")

    def client(*command: str) -> Usage:
        return memory.watch(
            server, lambda: server.run(memory.watched(session), *command))

    drop()
    yield "/build", memory.watch_statement(server, session, sql["build"]), {}
    passed = value_of(server.session(session), sql["probe"])
    yield ("/probe", memory.watch_statement(server, session, sql["probe"]),
           {"Rate": percent(passed / probes)})
    with tempfile.NamedTemporaryFile() as dump:
        yield "/dump", client("pg_dump", f"--table={TOOLS.schema}.huge",
                              f"--file={dump.name}"), {}
        drop()
        yield "/restore", client("psql", "-X", "--set=ON_ERROR_STOP=1",
                                 f"--file={dump.name}"), {}
    if (value_of(server.session(session), sql["probe"]) != passed
            or value_of(server.session(session), sql["lost keys"])):
        raise Failure("the restored filter gives wrong answers")
    drop()


def growth(bench: Bench) -> Iterator[Row]:
    def fixed(tenths: int) -> str:
        return sqlfile.fill(SQL["fixed"],
                            capacity=bench.scaled(tenths * 10_000_000))

    work: Mapping[str, Callable[[int], Steps]] = {
        "100M-keys/serial": lambda tenths: aggregate(
            bench, SQL["self-sized"], tenths * 10_000_000, "serial"),
        "100M-keys/parallel": lambda tenths: aggregate(
            bench, SQL["self-sized"], tenths * 10_000_000, "parallel"),
        "fixed-115MiB/serial": lambda tenths: aggregate(
            bench, fixed(tenths), tenths * 2_000_000, "serial"),
        "fixed-115MiB/parallel": lambda tenths: aggregate(
            bench, fixed(tenths), tenths * 2_000_000, "parallel"),
        "500-fixed-groups": lambda tenths: aggregate(
            bench, sqlfile.fill(SQL["fixed groups"], groups=tenths * 50),
            tenths * 2_000_000, "serial"),
        "1M-groups": lambda tenths: aggregate(
            bench, SQL["groups"], tenths * 1_000_000, "serial"),
    }
    if not bench.options.explain:
        work = {**work, "500MiB-filter": lambda tenths: huge_filter(
            bench, tenths * 50, tenths * 1_000_000)}
    for name in filter(bench.selects, work):
        progress(f"scale  {name}")
        tenth, whole = list(work[name](1)), list(work[name](10))
        for (step, small, _), (_, large, found) in zip(tenth, whole):
            yield {"Case": name + step,
                   "Time at a tenth": duration(small.seconds),
                   "Time": duration(large.seconds),
                   "Growth": times(large.seconds / small.seconds),
                   "Memory at a tenth": small.peak,
                   "Memory": large.peak,
                   "Processes": large.processes, **found}


def cap_memory(connection: Connection) -> None:
    """Has the backend cap itself, as only its own user is allowed to."""
    status = value_of(connection, "SELECT pg_read_file('/proc/self/status')")
    cap = int(re.findall(r"VmData:\s*(\d+)", status)[0]) * 1024 + HEADROOM
    backend = connection.info.backend_pid
    connection.execute("COPY (SELECT WHERE false) TO PROGRAM"
                       f" 'prlimit --pid {backend} --data={cap}'")


def refusal(bench: Bench, name: str, sql: str) -> Row:
    data.load(bench.server, [TOOLS])
    with bench.server.connect(Session(TOOLS.schema, True)) as connection:
        cap_memory(connection)
        start = time.perf_counter()
        try:
            connection.execute(sql)
        except (psycopg.errors.ProgramLimitExceeded,
                psycopg.errors.StatementTooComplex,
                psycopg.DataError) as error:
            return {"Case": name,
                    "Refused in": duration(time.perf_counter() - start),
                    "Message": str(error.diag.message_primary)}
    raise Failure(f"{name} was not refused")


def run(bench: Bench) -> None:
    bench.table("At scale", list(growth(bench)))
    if bench.options.explain:
        return
    limits = sqlfile.queries("limits", nested_key="ROW(" * 33 + "1" + ")" * 33)
    bench.table("Past the limits, under a memory cap", [
        refusal(bench, f"limit/{name}", sql) for name, sql in limits.items()
        if bench.selects(f"limit/{name}")])
