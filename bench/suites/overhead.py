"""What loading the library costs short queries.

pgbench runs its read-only script, and an indexed join of ten rows, on a
million accounts with one client, with the library preloaded and without it.
The simple protocol plans every query; the prepared one leaves only the
executor's share.  Times are for one transaction, and come from many short
runs, which follow drift better than a few long ones.
"""

import re
from dataclasses import dataclass

from harness import Failure, sqlfile
from harness.bench import Bench
from harness.data import Dataset
from harness.measure import Case, Pace, Sample, speedup
from harness.server import Server, Session


@dataclass(frozen=True)
class Pgbench:
    arguments: tuple[str, ...]
    session: Session

    def explain(self, server: Server) -> str:
        return server.run(self.session, "pgbench", "--no-vacuum",
                          "--random-seed=1", *self.arguments)

    def run(self, server: Server) -> Sample:
        output = self.explain(server)
        rate = re.search(r"^tps = ([\d.]+)", output, re.M)
        if not rate:
            raise Failure(f"pgbench printed no rate:\n{output}")
        return Sample(1 / float(rate[1]))


def run(bench: Bench) -> None:
    branches = bench.scaled(10)
    data = Dataset("overhead",
                   sqlfile.script("overhead_data", branches=branches))
    scripts = {
        "select-only": ("--select-only",),
        "indexed-join": (f"--file={sqlfile.path('overhead_join')}",
                         f"--scale={branches}"),
    }
    cases = []
    for name, script in scripts.items():
        for protocol in ("simple", "prepared"):
            arguments = (*script, f"--protocol={protocol}",
                         f"--transactions={bench.scaled(5_000)}")
            cases.append(Case(
                f"{name}/{protocol}", data,
                subject=Pgbench(arguments, Session(data.schema, True)),
                baseline=Pgbench(arguments, Session(data.schema)),
                target=speedup(0.98, goal=1)))
    bench.results("Short queries", bench.measure(cases, Pace(seconds=25)),
                  "Library loaded", "Stock")
