"""Two tables with a 5% match, for the kinds of key that joins often have."""

from . import sqlfile
from .bench import Bench

# Each makes distinct keys of distinct numbers n.
KEYS = {
    "bigint": "hashint8extended(n, 0)",
    "dense": "n",
    "text": "'customer-' || to_hex(hashint8extended(n, 0))",
    "uuid": "md5(n::text)::uuid",
}

ROWS = 5_000_000
BUILD_KEYS = 1_000_000


def selective_sql(bench: Bench, kind: str) -> str:
    return sqlfile.script("selective_data", key=KEYS[kind],
                          rows=bench.scaled(ROWS),
                          keys=bench.scaled(BUILD_KEYS))
