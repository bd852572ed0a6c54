"""Runs the benchmarks.

Progress goes to stderr, Markdown tables to stdout, and the same tables to
bench/results/ as JSON.  A missed target is reported and is no failure; a
wrong answer is.
"""

import importlib
import os
import signal
import sys
from contextlib import ExitStack

import psycopg

from harness import Failure, options, progress, report
from harness.bench import Bench
from harness.server import Server

JOINS = ["star", "mechanisms", "partitioned", "skipping", "snowflake",
         "events", "retail", "reach", "brin", "selective", "matching",
         "adverse", "partitionwise", "overhead"]
SUITES = ["basics", "kernels", *JOINS, "stored", "kinds", "index", "shards",
          "scale", "calls", "accuracy", "charts"]


def main() -> None:
    modules = {name: importlib.import_module(f"suites.{name}")
               for name in SUITES}
    chosen = options.parse(
        __doc__,
        {name: str(module.__doc__) for name, module in modules.items()},
        groups={"joins": JOINS})
    if chosen.reload:
        Server(os.environ).drop_database()
    for name in chosen.suites:
        with ExitStack() as cleanup:
            bench = Bench(name, chosen, cleanup)
            modules[name].run(bench)
            if bench.tables:
                report.save(name, chosen, bench.environment(), bench.tables)
            elif not chosen.explain and name != "charts":
                progress(f"{name}: no case matches")


if __name__ == "__main__":
    # Unwind, so that the servers are stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except (Failure, psycopg.Error) as error:
        sys.exit(f"bench/run: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
