"""The measuring core.

A case has a subject, a baseline and perhaps peers.  Each runs once to warm up
and then once in every round, in an order that reverses from round to round,
so that drift falls on all alike.  A ratio is one of medians.
"""

import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

from . import Failure
from .data import Dataset
from .report import Cell
from .server import Server, Session

MOST_ROUNDS = 31


@dataclass(frozen=True)
class Sample:
    seconds: float
    rows: Sequence[object] = ()


class Variant(Protocol):
    """One way to do a case's work."""

    def run(self, server: Server) -> Sample: ...

    def explain(self, server: Server) -> str: ...


@dataclass(frozen=True)
class Query:
    """A statement, timed from the client: planning and fetching included."""

    sql: str
    session: Session

    def run(self, server: Server) -> Sample:
        connection = server.session(self.session)
        start = time.perf_counter()
        cursor = connection.execute(self.sql)
        seconds = time.perf_counter() - start
        return Sample(seconds, cursor.fetchall() if cursor.description else ())

    def analyze(self, server: Server, options: str) -> list[Any]:
        return [row[0] for row in server.session(self.session).execute(
            f"EXPLAIN (ANALYZE, BUFFERS, TIMING OFF, {options}) {self.sql}")]

    def explain(self, server: Server) -> str:
        return "\n".join(
            [f"{self.sql};", *self.analyze(server, "FORMAT TEXT")])

    def plan(self, server: Server) -> Any:
        return self.analyze(server, "FORMAT JSON")[0][0]["Plan"]


@dataclass(frozen=True)
class Script:
    """Statements in one transaction, of which one is timed.

    That is the first, not counting a PREPARE.  Those that follow read what it
    wrote and clean up, and their rows count among the script's.
    """

    sql: str
    session: Session

    @contextmanager
    def around(self, server: Server) -> Iterator[tuple[Query, list[object]]]:
        """Gives the timed statement, and a list that gets the others' rows."""
        statements = [Query(sql, self.session)
                      for sql in self.sql.split(";\n")]
        rows: list[object] = []
        with server.session(self.session).transaction():
            while statements[0].sql.startswith("PREPARE"):
                statements.pop(0).run(server)
            yield statements.pop(0), rows
            for statement in statements:
                rows += statement.run(server).rows

    def run(self, server: Server) -> Sample:
        with self.around(server) as (timed, rows):
            sample = timed.run(server)
        return Sample(sample.seconds, [*sample.rows, *rows])

    def explain(self, server: Server) -> str:
        with self.around(server) as (timed, _):
            return timed.explain(server)


@dataclass(frozen=True)
class Undone:
    """A statement that is timed after some set-up, and then rolled back."""

    before: str
    timed: Query

    def run(self, server: Server) -> Sample:
        connection = server.session(self.timed.session)
        with connection.transaction(force_rollback=True):
            connection.execute(self.before)
            return self.timed.run(server)

    def explain(self, server: Server) -> str:
        return f"{self.before};\n{self.timed.sql};"


@dataclass(frozen=True)
class Target:
    """A least speed-up or a greatest cost; with no bound, only which it is."""

    is_speedup: bool
    bound: float | None = None
    goal: float | None = None

    def ratio(self, subject: float, baseline: float) -> float:
        return baseline / subject if self.is_speedup else subject / baseline

    def verdict(self, ratio: float) -> str:
        if self.bound is None:
            return ""
        met = ratio >= self.bound if self.is_speedup else ratio <= self.bound
        sign = "≥" if self.is_speedup else "≤"
        goal = f" (goal {self.goal:g}x)" if self.goal else ""
        return f"{sign} {self.bound:g}x{goal}: {met_or_missed(met)}"


def met_or_missed(met: bool) -> str:
    return "met" if met else "**missed**"


def speedup(least: float | None = None, goal: float | None = None) -> Target:
    return Target(True, least, goal)


def cost(most: float | None = None) -> Target:
    return Target(False, most)


Details = Callable[[Server], Mapping[str, Cell]]


@dataclass(frozen=True)
class Case:
    name: str
    data: Dataset | None
    subject: Variant
    baseline: Variant
    target: Target
    peers: Mapping[str, Variant] = field(default_factory=dict)
    # Whether the subject must return the baseline's rows, in any order.
    same_rows: bool = False
    # Sessions that begin a transaction together for each round, so that now()
    # selects the same rows in all of them.
    same_clock: Sequence[Session] = ()
    # Further columns, gathered after the timed rounds.
    details: Details | None = None

    @property
    def variants(self) -> dict[str, Variant]:
        return {"baseline": self.baseline, "subject": self.subject,
                **self.peers}


@dataclass(frozen=True)
class Pace:
    """About how long to spend on a case, and the fewest rounds to accept."""

    seconds: float = 1.5
    fewest_rounds: int = 3

    def rounds(self, round_seconds: float) -> int:
        affordable = int(self.seconds / round_seconds)
        return max(self.fewest_rounds, min(affordable, MOST_ROUNDS))


@dataclass(frozen=True)
class Result:
    case: Case
    samples: Mapping[str, Sequence[float]]
    details: Mapping[str, Cell]

    def seconds(self, variant: str) -> float:
        return statistics.median(self.samples[variant])

    def ratio(self, variant: str = "subject") -> float:
        return self.case.target.ratio(self.seconds(variant),
                                      self.seconds("baseline"))


def measure(server: Server, case: Case, pace: Pace,
            rounds: int | None) -> Result:
    order = list(case.variants)

    def one_round() -> dict[str, Sample]:
        connections = [server.session(session) for session in case.same_clock]
        with ExitStack() as transactions:
            for connection in connections:
                transactions.enter_context(connection.transaction())
            taken = {name: case.variants[name].run(server) for name in order}
        order.reverse()
        if case.same_rows and (Counter(taken["subject"].rows)
                               != Counter(taken["baseline"].rows)):
            raise Failure(f"{case.name} returned different rows:\n" +
                          "\n".join(f"{name}: {sample.rows!r:.500}"
                                    for name, sample in taken.items()))
        return taken

    start = time.perf_counter()
    one_round()
    rounds = rounds or pace.rounds(time.perf_counter() - start)
    timed = [one_round() for _ in range(rounds)]
    return Result(
        case,
        {name: [taken[name].seconds for taken in timed] for name in order},
        case.details(server) if case.details else {})
