"""A join to two postgres_fdw shards, with a filter shipped to them.

Two million rows on two servers, reached by TCP on loopback, join to a local
table; 1% match.  The baseline is the same join without the filter, from a
stock session.  The target is for postgres_fdw's default options; "tuned" gives
both sides fetch_size 10000 and asynchronous append.  Rows moved are those that
the foreign scans received, and bytes moved are the TCP payload in both
directions, as the kernel counts it.  The shards preload the library.  All
three servers are throw-away ones, even with --existing.
"""

import os
import re
import secrets
import socket
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from harness import data, output_of, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import Case, Query, speedup
from harness.report import Cell, Row, size
from harness.server import DATABASE, Server, Session

SHARDS = 2
CUSTOMERS = 1_000_000
ROWS = 2_000_000
TUNINGS = {"default": ("", speedup(8)),
           "tuned": (", fetch_size '10000', async_capable 'true'", speedup())}
SQL = sqlfile.templates("shards_data")


@dataclass(frozen=True)
class Shard:
    port: int
    password: str
    schema: str
    first: int
    last: int


def start_shard(bench: Bench, first: int, last: int) -> Shard:
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    # Any local user can reach a TCP port, so that way in needs a password.
    rules = bench.cleanup.enter_context(tempfile.NamedTemporaryFile("w"))
    print("local all all trust\nhost all all 127.0.0.1/32 scram-sha-256",
          file=rules, flush=True)
    os.chmod(rules.name, 0o644)
    server = bench.start("listen_addresses=127.0.0.1", f"port={port}",
                         f"hba_file={rules.name}")
    server.environment["PGPORT"] = str(port)
    bench.open(server)

    rows = Dataset("shard", sqlfile.fill(
        SQL["shard"], first=first, last=last,
        customers=bench.scaled(CUSTOMERS)))
    data.load(server, [rows])
    data.prewarm(server, rows)
    password = secrets.token_hex()
    server.session().execute(
        f"ALTER ROLE CURRENT_USER PASSWORD '{password}';"
        "ALTER ROLE CURRENT_USER SET session_preload_libraries = bloomfilter")
    return Shard(port, password, rows.schema, first, last)


def bytes_so_far(shards: Sequence[Shard]) -> int:
    sockets = "".join(output_of("ss", "-Htin", "state", "established",
                                "src", f"127.0.0.1:{shard.port}")
                      for shard in shards)
    return sum(map(int, re.findall(r"bytes_(?:acked|received):(\d+)",
                                   sockets)))


def rows_received(plan: Any) -> int:
    if plan["Node Type"] == "Foreign Scan":
        rows = plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)
        return int(rows * plan["Actual Loops"])
    return sum(map(rows_received, plan.get("Plans", [])))


def join(bench: Bench, name: str, shards: Sequence[Shard]) -> Case:
    tuning, target = TUNINGS[name]
    statements = [sqlfile.fill(SQL["coordinator"],
                               customers=bench.scaled(CUSTOMERS))]
    statements += [sqlfile.fill(SQL["link"], name=f"{name}_{number}",
                                database=DATABASE, tuning=tuning,
                                **vars(shard))
                   for number, shard in enumerate(shards)]
    tables = Dataset(f"coordinator_{name}", ";".join(statements))
    sql = sqlfile.queries("shards")
    stock = Query(sql["join"], Session(tables.schema))
    filtered = Query(sql["filtered join"], Session(tables.schema, True))

    def traffic(server: Server) -> Row:
        row: dict[str, Cell] = {}
        for title, query in (("stock", stock), ("filtered", filtered)):
            before = bytes_so_far(shards)
            row[f"Rows moved, {title}"] = rows_received(query.plan(server))
            row[f"Bytes moved, {title}"] = size(bytes_so_far(shards) - before)
        return row

    return Case(f"join/{name}", tables, filtered, stock, target,
                same_rows=True, details=traffic)


def run(bench: Bench) -> None:
    if not any(bench.selects(f"join/{name}") for name in TUNINGS):
        return
    bench.server = bench.open(bench.start())
    bench.server.session().execute("CREATE EXTENSION postgres_fdw")
    rows = bench.scaled(ROWS / SHARDS)
    shards = [start_shard(bench, number * rows + 1, (number + 1) * rows)
              for number in range(SHARDS)]
    bench.results("A join to two shards",
                  bench.measure(join(bench, name, shards) for name in TUNINGS),
                  "Filtered", "Stock")
