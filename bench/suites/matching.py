"""What join filters cost when every row matches.

Five million rows join to a thousand keys and to a million, as sparse and as
dense bigints.  A filter can reject nothing, so the best result is 1x.  The
method is that of the star suite, with more rounds for the fine difference.
"""

from collections.abc import Iterator

from harness import joins, keys, sqlfile
from harness.bench import Bench
from harness.measure import Case, Pace, speedup


def cases(bench: Bench) -> Iterator[Case]:
    join = sqlfile.queries("two_tables")["join"]
    sizes = {"small": 1_000, "large": bench.scaled(keys.BUILD_KEYS)}
    for size, count in sizes.items():
        for kind in ("bigint", "dense"):
            data_sql = sqlfile.script("matching_data", key=keys.KEYS[kind],
                                      keys=count, rows=bench.scaled(keys.ROWS))
            yield from joins.cases(f"matching_{size}_{kind}", data_sql,
                                   {f"{size}/{kind}": join},
                                   speedup(0.97, goal=1))


def run(bench: Bench) -> None:
    joins.report(bench, "Joins in which every row matches",
                 bench.measure(cases(bench), Pace(seconds=6)))
