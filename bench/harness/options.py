"""The command line."""

import argparse
import re
from collections.abc import Mapping
from dataclasses import dataclass

# Holds the largest data set whole.
SHARED_BUFFERS = "4GB"


@dataclass(frozen=True)
class Options:
    suites: list[str]
    cases: re.Pattern[str] | None
    scale: float
    rounds: int | None
    explain: bool
    existing: bool
    reload: bool
    shared_buffers: str
    settings: list[str]

    @property
    def is_trial(self) -> bool:
        """Whether this is anything but whole suites as they are published."""
        return bool(self.cases or self.scale != 1 or self.settings
                    or self.shared_buffers != SHARED_BUFFERS)


def parse(description: str, suites: Mapping[str, str],
          groups: Mapping[str, list[str]]) -> Options:
    summaries = {name: doc.splitlines()[0] for name, doc in suites.items()}
    summaries |= {name: ", ".join(group) for name, group in groups.items()}
    parser = argparse.ArgumentParser(
        prog="bench/run", description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="suites (bench/suites/ has the method of each):\n" + "\n".join(
            f"  {name:12} {summary}" for name, summary in summaries.items()))
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="default: all")
    add("-k", "--cases", type=pattern, metavar="REGEX",
        help="run only the cases with a matching name, such as q2.*serial")
    add("--scale", type=float, default=1.0,
        help="multiply the size of the data, from 0.01 up (default: 1)")
    add("--rounds", type=int, metavar="N",
        help="time each case N times (default: fewer, the slower it is)")
    add("--explain", action="store_true",
        help="print EXPLAIN ANALYZE of each variant in place of timing it")
    add("--set", dest="settings", action="append", default=[],
        metavar="NAME=VALUE", help="a setting for every measured session")
    add("--reload", action="store_true",
        help="with --existing, drop the database first, as is needed after a "
             "change to the install script or the stored format")
    server = parser.add_mutually_exclusive_group().add_argument
    server("--existing", action="store_true",
           help="use the server that PGHOST, PGPORT and PGUSER (a superuser) "
                "name, and keep the data in its database bloomfilter_bench")
    server("--shared-buffers", default=SHARED_BUFFERS, metavar="SIZE",
           help="of the throw-away server (default: %(default)s)")

    given = parser.parse_intermixed_args()
    for name in given.suites:
        if name not in summaries:
            parser.error(f"there is no suite {name!r}; --help lists them")
    if not given.scale >= 0.01:
        parser.error("--scale must be at least 0.01")
    if given.rounds is not None and given.rounds < 1:
        parser.error("--rounds must be at least 1")
    if given.reload and not given.existing:
        parser.error("--reload needs --existing")
    if not all("=" in setting for setting in given.settings):
        parser.error("--set takes NAME=VALUE")
    given.suites = [suite for name in given.suites or suites
                    for suite in groups.get(name, [name])]
    return Options(**vars(given))


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None
