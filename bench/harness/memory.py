"""Peak memory of a server's processes while they do some work.

Samples their private resident memory (RssAnon), which leaves out shared
buffers.  A backend starts with about 2 MiB.  A peak shorter than the interval
can be missed.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

import psycopg

from .report import Cell, size
from .server import Server, Session

INTERVAL_SECONDS = 0.01

# Parallel workers inherit their leader's application name.
SAMPLE = r"""
    SELECT coalesce(sum(substring(
               pg_read_file(format('/proc/%s/status', pid), 0, 8192, true)
               FROM 'RssAnon:\s*(\d+)')::bigint), 0) * 1024,
           count(*)
    FROM pg_stat_activity WHERE application_name = 'watched'"""


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int
    processes: int

    @property
    def peak(self) -> Cell:
        return size(self.peak_bytes) if self.peak_bytes else "too brief"


def watched(session: Session) -> Session:
    return replace(session, application="watched")


def watch(server: Server, work: Callable[[], object]) -> Usage:
    """Does the work, which must open a watched() session of its own."""
    done = threading.Event()
    connection = server.session()

    def sample() -> list[tuple[int, int]]:
        samples = [(0, 0)]
        while not done.wait(INTERVAL_SECONDS):
            # A process can end while its file is being read.
            with suppress(psycopg.errors.InternalError_):
                total, processes = connection.execute(SAMPLE).fetchall()[0]
                samples.append((int(total), processes))
        return samples

    with ThreadPoolExecutor(1) as pool:
        sampling = pool.submit(sample)
        start = time.perf_counter()
        try:
            work()
        finally:
            seconds = time.perf_counter() - start
            done.set()
        totals, processes = zip(*sampling.result())
    return Usage(seconds, max(totals), max(processes))


def watch_statement(server: Server, session: Session, sql: str) -> Usage:
    with server.connect(watched(session)) as connection:
        return watch(server, lambda: connection.execute(sql))
