"""Generated data sets, each in a schema of its own."""

import hashlib
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from . import Failure, progress, sqlfile
from .server import Connection, Server, Session, value_of

STATES = ("vacuumed", "fresh")

RELATIONS = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relnamespace = current_schema()::regnamespace
      AND relkind::text = ANY (%s)"""

UNVACUUMED = """
    SELECT count(*) FROM pg_class
    WHERE relnamespace = current_schema()::regnamespace
      AND relkind = 'r' AND relallvisible < 0.9 * relpages"""

PREWARM = """
    SELECT pg_prewarm(oid) FROM pg_class
    WHERE relkind IN ('r', 'i', 't') AND (
        relnamespace = %(schema)s::regnamespace
        OR oid IN (SELECT reltoastrelid FROM pg_class
                   WHERE relnamespace = %(schema)s::regnamespace))"""


@dataclass(frozen=True)
class Dataset:
    """A "fresh" data set is analyzed, but no page is marked all-visible."""

    name: str
    sql: str
    state: str = "vacuumed"

    @property
    def schema(self) -> str:
        return f"{self.name}_{self.state}"

    @property
    def fingerprint(self) -> str:
        source = sqlfile.script("prelude") + self.sql
        return hashlib.sha256(source.encode()).hexdigest()


def load(server: Server, datasets: Iterable[Dataset]) -> None:
    """Generates those that the server does not have, several at a time."""
    admin = server.session()
    missing = [
        dataset for dataset in dict.fromkeys(datasets)
        if dataset.fingerprint != value_of(
            admin, "SELECT obj_description(to_regnamespace(%s),"
            " 'pg_namespace')", dataset.schema)]
    if not missing:
        return
    admin.execute(sqlfile.script("prelude"))
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        # VACUUM marks no page all-visible while an older load is still open.
        for step in (generate, finish):
            list(pool.map(partial(step, server), missing))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    # Otherwise the writes would go on under the measurements.
    admin.execute("CHECKPOINT")


def generate(server: Server, dataset: Dataset) -> None:
    schema = dataset.schema
    progress(f"Loading {schema}")
    session = Session(schema, settings=("maintenance_work_mem=512MB",))
    with server.connect(session) as connection:
        with connection.transaction():
            connection.execute(f"DROP SCHEMA IF EXISTS {schema} CASCADE;"
                               f"CREATE SCHEMA {schema}; {dataset.sql}")
            for table in relations(connection, "r"):
                connection.execute(
                    f"ALTER TABLE {table} SET (autovacuum_enabled = off)")


def finish(server: Server, dataset: Dataset) -> None:
    vacuumed = dataset.state == "vacuumed"
    command = "VACUUM ANALYZE" if vacuumed else "ANALYZE"
    with server.connect(Session(dataset.schema)) as connection:
        for table in relations(connection, "r", "p"):
            connection.execute(f"{command} {table}")
        # VACUUM ANALYZE passes these by.
        for table in relations(connection, "f"):
            connection.execute(f"ANALYZE {table}")
        if vacuumed and value_of(connection, UNVACUUMED):
            raise Failure("an open transaction kept VACUUM from marking "
                          f"{dataset.schema} all-visible")
        connection.execute(
            f"COMMENT ON SCHEMA {dataset.schema} IS '{dataset.fingerprint}'")


def relations(connection: Connection, *kinds: str) -> list[str]:
    return [row[0] for row in connection.execute(RELATIONS, [list(kinds)])]


def prewarm(server: Server, dataset: Dataset) -> None:
    """Fills shared buffers, which scans of a large table would never do."""
    server.session().execute(PREWARM, {"schema": dataset.schema})
