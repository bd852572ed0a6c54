"""Peak memory of a server's processes while they do some work.

Samples their private resident memory (RssAnon), which leaves out shared
buffers, and the machine's dynamic shared memory.  A backend starts with about
2 MiB.  A peak shorter than the interval can be missed.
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
           count(*),
           (SELECT coalesce(sum((pg_stat_file('/dev/shm/' || f, true)).size),
                            0)
            FROM pg_ls_dir('/dev/shm') f WHERE f LIKE 'PostgreSQL.%')
    FROM pg_stat_activity WHERE application_name = 'watched'"""


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int
    processes: int
    peak_with_shared_bytes: int

    @property
    def peak(self) -> Cell:
        return size(self.peak_bytes) if self.peak_bytes else "too brief"


def watched(session: Session) -> Session:
    return replace(session, application="watched")


def watch(server: Server, work: Callable[[], object]) -> Usage:
    """Does the work, which must open a watched() session of its own."""
    done = threading.Event()
    connection = server.session()
    shared_before = int(connection.execute(SAMPLE).fetchall()[0][2])

    def sample() -> list[tuple[int, int, int]]:
        samples = [(0, 0, 0)]
        while not done.wait(INTERVAL_SECONDS):
            # A process can end while its file is being read.
            with suppress(psycopg.errors.InternalError_):
                private, processes, shared = map(
                    int, connection.execute(SAMPLE).fetchall()[0])
                samples.append(
                    (private, processes, private + shared - shared_before))
        return samples

    with ThreadPoolExecutor(1) as pool:
        sampling = pool.submit(sample)
        start = time.perf_counter()
        try:
            work()
        finally:
            seconds = time.perf_counter() - start
            done.set()
        private, processes, with_shared = zip(*sampling.result())
    return Usage(seconds, max(private), max(processes), max(with_shared))


def watch_statement(server: Server, session: Session, sql: str) -> Usage:
    with server.connect(watched(session)) as connection:
        return watch(server, lambda: connection.execute(sql))
