"""Servers, and sessions on them."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg.rows import TupleRow

from . import REPO, Failure, output_of

DATABASE = "bloomfilter_bench"

Connection = psycopg.Connection[TupleRow]

SERIAL = ("max_parallel_workers_per_gather=0",)
MODES = {"serial": SERIAL, "parallel": ()}


@dataclass(frozen=True)
class Session:
    """How to connect.  Without the library, a session is stock PostgreSQL."""

    schema: str = "public"
    library: bool = False
    settings: tuple[str, ...] = ()
    application: str = "bench"


def value_of(connection: Connection, sql: str, *parameters: object) -> Any:
    return connection.execute(sql, parameters or None).fetchall()[0][0]


class Server:
    """The benchmark's database on the server that an environment leads to."""

    def __init__(self, environment: Mapping[str, str],
                 settings: Sequence[str] = ()) -> None:
        self.environment = dict(environment)
        self.settings = settings
        self.sessions: dict[Session, Connection] = {}

    def client_environment(self, session: Session) -> dict[str, str]:
        settings = [f"search_path={session.schema},public",
                    *session.settings, *self.settings]
        if session.library:
            settings.append("session_preload_libraries=bloomfilter")
        options = " ".join("-c " + setting.replace(" ", r"\ ")
                           for setting in settings)
        return self.environment | {"PGDATABASE": DATABASE,
                                   "PGOPTIONS": options,
                                   "PGAPPNAME": session.application}

    def connect(self, session: Session = Session(),
                database: str = DATABASE) -> Connection:
        variables = self.client_environment(session)
        # Nothing is prepared, so that every run pays for its planning.
        return psycopg.connect(
            host=variables.get("PGHOST"), port=variables.get("PGPORT"),
            user=variables.get("PGUSER"), options=variables["PGOPTIONS"],
            application_name=session.application, dbname=database,
            autocommit=True, prepare_threshold=None)

    def session(self, session: Session = Session()) -> Connection:
        """A connection that stays open, and so stays warm."""
        if session not in self.sessions:
            self.sessions[session] = self.connect(session)
        return self.sessions[session]

    def disconnect(self) -> None:
        while self.sessions:
            self.sessions.popitem()[1].close()

    def run(self, session: Session, *command: str) -> str:
        """Runs a client program, such as pgbench."""
        return output_of(*command, env=self.client_environment(session))

    def drop_database(self) -> None:
        with self.connect(database="postgres") as connection:
            connection.execute(f"DROP DATABASE IF EXISTS {DATABASE}")

    def create_database(self) -> None:
        with self.connect(database="postgres") as connection:
            if not value_of(connection, "SELECT count(*) FROM pg_database"
                            " WHERE datname = %s", DATABASE):
                connection.execute(f"CREATE DATABASE {DATABASE}")

    def require_stock(self) -> None:
        if value_of(self.session(), "SELECT count(*) FROM pg_settings"
                    " WHERE name LIKE 'bloomfilter.%'"):
            raise Failure("the server preloads bloomfilter, so no session on "
                          "it can stand for stock PostgreSQL")


@contextmanager
def throw_away(settings: Sequence[str]) -> Iterator[dict[str, str]]:
    """Starts a server with the extension, and gives its environment."""
    command = [str(REPO / "scripts" / "with-server")]
    for setting in settings:
        command += ["-c", setting]
    # The server lives until cat's input is closed.
    command += ["sh", "-c", "env -0; echo; exec cat >/dev/null"]
    with subprocess.Popen(command, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        listing = b""
        while not listing.endswith(b"\0\n"):
            line = process.stdout.readline()
            if not line:
                raise Failure("could not start a server")
            listing += line
        entries = os.fsdecode(listing).split("\0")[:-1]
        yield dict(entry.split("=", 1) for entry in entries)
