"""What a suite is given: a server, the options, and a place for results."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property

from . import data, environment, progress, report
from .measure import Case, Pace, Result, measure
from .options import Options
from .report import Cell, Figure, Row, duration, times
from .server import Server, throw_away


class Bench:
    def __init__(self, suite: str, options: Options,
                 cleanup: ExitStack) -> None:
        self.suite = suite
        self.options = options
        self.cleanup = cleanup
        self.tables: report.Tables = {}

    def scaled(self, count: float) -> int:
        return max(1, round(count * self.options.scale))

    def selects(self, case: str) -> bool:
        pattern = self.options.cases
        return pattern is None or bool(pattern.search(case))

    @cached_property
    def server(self) -> Server:
        """The server under test, started when it is first needed."""
        if self.options.existing:
            return self.open(Server(os.environ, self.options.settings))
        return self.open(self.start())

    def start(self, *settings: str) -> Server:
        variables = self.cleanup.enter_context(throw_away(
            [f"shared_buffers={self.options.shared_buffers}", *settings]))
        return Server(variables, self.options.settings)

    def open(self, server: Server) -> Server:
        self.cleanup.callback(server.disconnect)
        server.create_database()
        with server.connect() as connection:
            connection.execute("CREATE EXTENSION IF NOT EXISTS bloomfilter")
        server.require_stock()
        return server

    def environment(self) -> dict[str, str]:
        return environment.describe(self.server, self.options.scale)

    def measure(self, cases: Iterable[Case],
                pace: Pace = Pace()) -> list[Result]:
        """Loads what the selected cases need, and times or explains them."""
        selected = [case for case in cases if self.selects(case.name)]
        if not selected:
            return []
        data.load(self.server, [case.data for case in selected if case.data])
        results = []
        warm = None
        for number, case in enumerate(selected, 1):
            if case.data and case.data != warm:
                self.server.disconnect()
                data.prewarm(self.server, case.data)
                warm = case.data
            if self.options.explain:
                self.explain(case)
                continue
            result = measure(self.server, case, pace, self.options.rounds)
            results.append(result)
            progress(f"{self.suite} {number}/{len(selected)}  {case.name}: "
                     f"{duration(result.seconds('subject')).text} against "
                     f"{duration(result.seconds('baseline')).text}, "
                     f"{times(result.ratio()).text}")
        return results

    def explain(self, case: Case) -> None:
        for name, variant in case.variants.items():
            variant.run(self.server)
            print(f"-- {case.name}: {name}\n{variant.explain(self.server)}\n")

    def table(self, title: str, rows: Sequence[Row]) -> None:
        if rows:
            self.tables[title] = rows
            print(report.markdown(title, rows), flush=True)

    def results(self, title: str, results: Iterable[Result],
                subject: str, baseline: str) -> None:
        """A table with a row for each result, given its columns' titles."""
        self.table(title, [result_row(result, subject, baseline)
                           for result in results])


def result_row(result: Result, subject: str, baseline: str) -> Row:
    case = result.case
    ratio = "Speed-up" if case.target.is_speedup else "Cost"
    row: dict[str, Cell] = {
        "Case": case.name,
        baseline: duration(result.seconds("baseline")),
        subject: duration(result.seconds("subject")),
        ratio: times(result.ratio()),
        "Target": case.target.verdict(result.ratio()),
    }
    for peer in case.peers:
        row[f"{ratio} of {peer}"] = times(result.ratio(peer))
    # The JSON gets every sample.
    rounds = Figure(result.samples, str(len(result.samples["subject"])))
    return {**row, **result.details, "Rounds": rounds}
