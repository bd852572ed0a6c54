"""The C kernels against libbloom and the server's lib/bloomfilter.c.

A module built from bench/kernels/ runs all three inside a backend, on 10,000
to 100 million 8-byte keys.  Times are for one key and include hashing it, but
not allocating the filter.  This library takes keys in batches; the others have
no such call.

libbloom is asked for a rate of 1%.  The server's filter takes no rate, and its
size is a power of two from 1 MiB up.  "server" is the shape that it chooses
for the keys; it is left out for few keys, where its rate is too low to match.
"server-tuned" is the smallest size that can reach 1%, with the fewest hashes
that do: faster than its callers have it, and for few keys far larger than the
others.  Against each peer, this library is asked for that peer's rate.
"""

import itertools
import math
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from harness import BENCH, Failure, output_of, progress, sqlfile
from harness.bench import Bench
from harness.measure import Case, Pace, Sample, speedup
from harness.report import Row, percent, size
from harness.server import Connection, Server, value_of

RATE = 0.01
LEAST_RATE = 1e-9
SERVER_LEAST_POWER = 23
SERVER_MOST_HASHES = 10
SIZES = (10_000, 100_000, 1_000_000, 10_000_000, 100_000_000)
MOST_PROBES = 4_000_000


class Module:
    """The timing module, built when it is first needed."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    @cached_property
    def path(self) -> str:
        progress("Building the timing module")
        folder = self.bench.cleanup.enter_context(
            tempfile.TemporaryDirectory())
        output_of("make", "-s", "-C", folder, "with_llvm=no",
                  "-f", BENCH / "kernels" / "Makefile",
                  env=self.bench.server.environment)
        path = os.path.join(folder, "kernels.so")
        # The server may run as another user.
        for name in (folder, path):
            os.chmod(name, 0o755)
        return path


@dataclass
class Filter:
    """One contender's filter of the keys 0 to keys - 1, in its own backend."""

    module: Module
    contender: str
    keys: int
    rate: float
    bits: int = 0
    hashes: int = 0
    bytes: int = 0

    @cached_property
    def connection(self) -> Connection:
        bench = self.module.bench
        connection = bench.cleanup.enter_context(bench.server.connect())
        connection.execute(sqlfile.script("kernels", module=self.module.path))
        return connection

    def call(self, function: str, *arguments: object) -> Any:
        places = ", ".join(["%s"] * len(arguments))
        return value_of(self.connection,
                        f"SELECT pg_temp.kernel_{function}({places})",
                        *arguments)

    def build(self) -> float:
        self.bytes = self.call("create", self.contender, self.keys, self.rate,
                               self.bits, self.hashes)
        return float(self.call("time", True, 0, self.keys)) / self.keys

    def probe(self, first: int, count: int) -> tuple[float, float]:
        """The seconds for each key, and the share of them that passed."""
        if not self.bytes:
            self.build()
        seconds = self.call("time", False, first, count)
        return seconds / count, self.call("passed") / count


@dataclass(frozen=True)
class Work:
    filter: Filter
    operation: str
    probes: int

    def run(self, server: Server) -> Sample:
        if self.operation == "add":
            return Sample(self.filter.build())
        if self.operation == "probe-absent":
            return Sample(self.filter.probe(-self.probes, self.probes)[0])
        seconds, share = self.filter.probe(
            0, min(self.probes, self.filter.keys))
        if share != 1:
            raise Failure(f"{self.filter.contender} lost a key")
        return Sample(seconds)

    def explain(self, server: Server) -> str:
        return (f"{self.filter.contender}: {self.filter.keys} keys in "
                f"{self.filter.bytes} bytes, at a rate of {self.filter.rate}")


def peers(module: Module, keys: int) -> Iterator[tuple[str, Filter]]:
    def server(power: int, hashes: int) -> Filter:
        rate = (1 - math.exp(-hashes * keys / 2 ** power)) ** hashes
        return Filter(module, "server", keys, rate, 2 ** power, hashes)

    yield "libbloom", Filter(module, "libbloom", keys, RATE)

    # Left to itself, it rounds 16 bits a key down to a power of two.
    power = max(SERVER_LEAST_POWER, int(math.log2(16 * keys)))
    usual = server(power, min(SERVER_MOST_HASHES,
                              round(2 ** power / keys * math.log(2))))
    if usual.rate >= LEAST_RATE:
        yield "server", usual

    shapes = (server(power, hashes)
              for power in itertools.count(SERVER_LEAST_POWER)
              for hashes in range(1, SERVER_MOST_HASHES + 1))
    yield "server-tuned", next(shape for shape in shapes if shape.rate <= RATE)


def against(peer: Filter, name: str, probes: int) -> Iterator[Case]:
    ours = Filter(peer.module, "bloomfilter", peer.keys, peer.rate)

    def details(server: Server) -> Row:
        return {"Peer's rate": percent(peer.probe(-probes, probes)[1]),
                "Rate": percent(ours.probe(-probes, probes)[1]),
                "Peer's size": size(peer.bytes), "Size": size(ours.bytes)}

    for operation in ("add", "probe-absent", "probe-present"):
        yield Case(f"{operation}/{name}", None, Work(ours, operation, probes),
                   Work(peer, operation, probes), speedup(4), details=details)


def run(bench: Bench) -> None:
    module = Module(bench)
    # libbloom takes no fewer than a thousand keys.
    sizes = sorted({max(1_000, bench.scaled(keys)) for keys in SIZES})
    cases = [case for keys in sizes for name, peer in peers(module, keys)
             for case in against(peer, f"{name}/{keys}",
                                 bench.scaled(MOST_PROBES))]
    bench.results("Kernels, for each key",
                  bench.measure(cases, Pace(seconds=1)), "bloomfilter", "Peer")
