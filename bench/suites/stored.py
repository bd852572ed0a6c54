"""Filters that live in tables: probes, unions, arrays and counters.

Everything runs in one process on a warm cache, with full filters at a rate of
1%.  "Reading whole" detoasts the same stored values and does nothing more with
them.  Buffers are those that EXPLAIN counts for the whole query.  The pairs
are 100 keys and 20 filters of 1 MB, with either as the outer loop.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from harness import memory, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import (Case, Query, Target, cost, met_or_missed,
                             speedup)
from harness.report import Cell, Row
from harness.server import SERIAL, Server, Session

MOST_PROBE_BUFFERS = 40
PAIR_KEYS = 100
PAIR_FILTERS = 20


def filters(name: str, count: int, size_in_bytes: int) -> Dataset:
    rows = sqlfile.fill(sqlfile.templates("stored_data")["filters"],
                        filters=count, originals=min(count, 10),
                        bytes=size_in_bytes)
    return Dataset(name, sqlfile.script("filter_tools") + rows)


def query(data: Dataset, sql: str) -> Query:
    return Query(sql, Session(data.schema, True, SERIAL))


def buffers(server: Server, variant: Query) -> int:
    plan = variant.plan(server)
    return int(plan["Shared Hit Blocks"] + plan["Shared Read Blocks"])


def against_reading(name: str, data: Dataset, sql: str, read_sql: str,
                    target: Target, most_buffers: int | None = None) -> Case:
    probe, read = query(data, sql), query(data, read_sql)

    def details(server: Server) -> Row:
        used = buffers(server, probe)
        row: dict[str, Cell] = {"Buffers": used,
                                "Buffers, whole": buffers(server, read)}
        if most_buffers:
            row["Buffer target"] = (
                f"≤ {most_buffers}: {met_or_missed(used <= most_buffers)}")
        return row

    return Case(name, data, probe, read, target, details=details)


def probes(bench: Bench, sql: Mapping[str, str],
           megabytes: Dataset) -> Iterator[Case]:
    one = filters("stored_one", 1, bench.scaled(100e6))
    for key in ("present", "absent"):
        yield against_reading(f"one-of-100MB/{key}", one, sql[key],
                              sql["read"], speedup(100), MOST_PROBE_BUFFERS)
    many = filters("stored_many", bench.scaled(10_000), 100_000)
    for key in ("present", "absent"):
        yield against_reading(f"which-of-10000/{key}", many, sql[key],
                              sql["read"], speedup(5))
    for outer in ("keys", "filters"):
        yield against_reading(f"pairs/{outer}-outside", megabytes,
                              sql[f"{outer} outside"], sql["read each pair"],
                              speedup())


def union(sql: Mapping[str, str], megabytes: Dataset) -> Case:
    merge = query(megabytes, sql["union"])

    def details(server: Server) -> Row:
        usage = memory.watch_statement(server, merge.session, merge.sql)
        return {"Peak memory": usage.peak}

    return Case("union/1000-of-1MB", megabytes, merge,
                query(megabytes, sql["read"]), cost(1.3), details=details)


def run(bench: Bench) -> None:
    keys = bench.scaled(1_000_000)
    sql = sqlfile.queries("stored", keys=keys, pair_keys=PAIR_KEYS,
                          pair_filters=PAIR_FILTERS)
    megabytes = filters("stored_megabytes",
                        max(PAIR_FILTERS, bench.scaled(1_000)), 1_000_000)
    bench.results("Probing stored filters",
                  bench.measure(probes(bench, sql, megabytes)),
                  "Probe", "Reading whole")
    bench.results("Merging stored filters",
                  bench.measure([union(sql, megabytes)]),
                  "bloom_union_agg", "Reading whole")

    data = Dataset("stored_keys", sqlfile.fill(
        sqlfile.templates("stored_data")["keys"], keys=keys))

    def versus(name: str, baseline: str, most: float) -> Case:
        return Case(name, data, query(data, sql[name]),
                    query(data, sql[baseline]), cost(most), same_rows=True)

    forms = ("fixed", "self-sized")
    bench.results("Adding an array of a million keys", bench.measure(
        versus(f"add_all/{form}", f"agg/{form}", 1) for form in forms),
        "bloom_add_all", "bloom_agg")
    bench.results("Counting filters", bench.measure([
        versus("counting/fixed", "agg/fixed", 1.5),
        # A plain self-sized filter has another shape, so another estimate.
        replace(versus("counting/self-sized", "agg/self-sized", 1.5),
                same_rows=False),
        versus("counting/probe", "probe", 1.5)]), "Counting", "Plain")
