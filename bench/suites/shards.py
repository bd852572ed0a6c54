"""An unchanged join to two postgres_fdw shards.

Two million rows on two servers, reached by TCP on loopback, join to a local
table.  The foreign tables are analyzed, and the stock plan is checked to be a
hash join that fetches each row once.  Where 1% match, a filter written by hand
is the peer.  The target is for postgres_fdw's default options; "tuned" gives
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
from dataclasses import dataclass, replace
from typing import Any

from harness import Failure, data, output_of, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import Case, Query, speedup
from harness.report import Cell, Row, size
from harness.server import DATABASE, Server, Session

SHARDS = 2
CUSTOMERS = 1_000_000
ROWS = 2_000_000
TUNINGS = {"default": "",
           "tuned": ", fetch_size '10000', async_capable 'true'"}
TARGETS = {"1% match/default": speedup(10, goal=25),
           "1% match/tuned": speedup(),
           "1% match, on text/default": speedup(10, goal=25),
           "all match/default": speedup(0.95, goal=1),
           "all match/tuned": speedup(0.95, goal=1),
           "all match, unexpectedly/tuned": speedup(0.95, goal=1)}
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
    title, tuning = name.split("/")
    statements = [sqlfile.fill(SQL["coordinator"],
                               customers=bench.scaled(CUSTOMERS))]
    statements += [sqlfile.fill(SQL["link"], name=f"{tuning}_{number}",
                                database=DATABASE, tuning=TUNINGS[tuning],
                                **vars(shard))
                   for number, shard in enumerate(shards)]
    tables = Dataset(f"coordinator_{tuning}", ";".join(statements))
    sql = sqlfile.queries("shards")
    loaded = Session(tables.schema, True)
    stock = Query(sql[title], Session(tables.schema))
    filtered = Query(sql[title], loaded)
    by_hand = Query(sql["by hand"], replace(
        loaded, settings=("bloomfilter.enable_join_filters=off",)))

    def traffic(server: Server) -> Row:
        row: dict[str, Cell] = {}
        for label, query in (("stock", stock), ("filtered", filtered)):
            before = bytes_so_far(shards)
            row[f"Rows moved, {label}"] = rows_received(query.plan(server))
            row[f"Bytes moved, {label}"] = size(bytes_so_far(shards) - before)
        if (row["Rows moved, stock"] != shards[-1].last
                or "Hash Join" not in stock.explain(server)):
            raise Failure(f"{name}: the stock plan is a poor baseline")
        return row

    return Case(name, tables, filtered, stock, TARGETS[name],
                {"by hand": by_hand} if title == "1% match" else {},
                same_rows=True, details=traffic)


def run(bench: Bench) -> None:
    if not any(map(bench.selects, TARGETS)):
        return
    bench.server = bench.open(bench.start())
    bench.server.session().execute("CREATE EXTENSION postgres_fdw")
    rows = bench.scaled(ROWS / SHARDS)
    shards = [start_shard(bench, number * rows + 1, (number + 1) * rows)
              for number in range(SHARDS)]
    bench.results("A join to two shards",
                  bench.measure(join(bench, name, shards) for name in TARGETS),
                  "Filtered", "Stock")
