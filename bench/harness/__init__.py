"""What the suites share: servers, data, measuring and reporting."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
REPO = BENCH.parent


class Failure(Exception):
    """Something that makes the results meaningless."""


def progress(message: str) -> None:
    # One write, so that the lines of several threads do not mix.
    sys.stderr.write(message + "\n")


def output_of(*command: str | Path,
              env: Mapping[str, str] | None = None) -> str:
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout.strip()
