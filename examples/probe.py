#!/usr/bin/python3
"""Usage: probe.py FILE < KEYS

Prints the keys that may be in the Bloom filter in FILE, which holds its bytes
or its text form.  Keys come one to a line, in UTF-8: numbers, text, UUIDs, or
bytea in hexadecimal.  doc/format.md specifies all that is done here.
"""

import re
import struct
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from xxhash import xxh3_64_intdigest as xxh3

PREAMBLE = struct.Struct("<2sBBdH")
DESCRIPTOR = struct.Struct("<BBBBII")
KINDS = {b"BF": 1, b"CF": 2}
CELL_BITS = {1: 1, 2: 4}
NO_KEYS = b"\x00"


def hash_number(key: str) -> int:
    number = Decimal(key)
    if number and abs(number.adjusted()) > 131072:
        raise ValueError("too many digits for PostgreSQL")
    if number == number.to_integral_value() and -2**63 <= number < 2**63:
        return xxh3(struct.pack("<q", int(number)))
    digits = format(number, "f")
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return xxh3(struct.pack("<QQ", 0, xxh3(digits.encode())))


def from_hex(text: str) -> bytes:
    """Takes \\x and digits.  COPY doubles the backslash."""
    return bytes.fromhex(re.sub(r"^\s*\\{1,2}[xX]", "", text))


CLASSES: dict[bytes, tuple[str, Callable[[str], int]]] = {
    b"\x01": ("number", hash_number),
    b"\x03": ("text", lambda key: xxh3(key.rstrip(" ").encode())),
    b"\x08": ("uuid", lambda key: xxh3(UUID(key.strip()).bytes)),
    b"\x09": ("bytea", lambda key: xxh3(from_hex(key))),
}


class Layer(NamedTuple):
    cell_bits: int
    blocks_per_key: int
    cells_per_block: int
    nblocks: int
    cells: memoryview

    def values(self, draw: int) -> Iterator[int]:
        """Yields the value of each cell that a hash picks."""
        for _ in range(self.blocks_per_key):
            block = (draw >> 32) * self.nblocks >> 32
            state = draw % 2**32
            for _ in range(self.cells_per_block):
                state = state * 0x93D765DD % 2**32
                bit = (512 * block + (state >> 23)) * self.cell_bits
                yield (self.cells[bit // 8] >> bit % 8) % 2**self.cell_bits
            draw = (draw ^ draw >> 32) * 0x9E3779B97F4A7C15 % 2**64


class Filter:
    def __init__(self, data: bytes) -> None:
        if data[:2] not in KINDS or len(data) < PREAMBLE.size + 4:
            raise ValueError("not a Bloom filter")
        magic, version, nlayers, _, length = PREAMBLE.unpack_from(data)
        body = memoryview(data)[:-4]
        if version != 1:
            raise ValueError(f"unknown format version {version}")
        if xxh3(body) % 2**32 != int.from_bytes(data[-4:], "little"):
            raise ValueError("wrong checksum: damaged or cut short")

        start = PREAMBLE.size + length
        end = start + nlayers * DESCRIPTOR.size
        if nlayers > 64 or end > len(body):
            raise ValueError("impossible header")
        self.signature = data[PREAMBLE.size:start]
        if self.signature != NO_KEYS and self.signature not in CLASSES:
            raise ValueError("its keys are not number, text, uuid or bytea")

        self.layers: list[Layer] = []
        for descriptor in DESCRIPTOR.iter_unpack(body[start:end]):
            kind, _, per_key, per_block, nblocks, _ = descriptor
            if kind != KINDS[magic]:
                raise ValueError(f"unknown kind of layer {kind}")
            if not (1 <= per_key <= 64 and 1 <= per_block <= 8 and nblocks):
                raise ValueError("impossible layer")
            start, end = end, end + nblocks * 64 * CELL_BITS[kind]
            self.layers.append(Layer(CELL_BITS[kind], per_key, per_block,
                                     nblocks, body[start:end]))
        if end != len(body):
            raise ValueError("its length does not match its header")

    def __contains__(self, key: str) -> bool:
        if self.signature == NO_KEYS:
            return False
        name, hash_key = CLASSES[self.signature]
        try:
            draw = hash_key(key)
        except (ValueError, ArithmeticError):
            if not key.strip():  # a blank line among numbers or UUIDs
                return False
            raise ValueError(f"{key!r} is not a {name} key") from None
        return any(all(layer.values(draw)) for layer in self.layers)


def read_filter(path: Path) -> Filter:
    data = path.read_bytes()
    text = data.removeprefix(BOM_UTF8).lstrip()
    if text.startswith(b"\\"):
        data = from_hex(text.decode())
    return Filter(data)


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        sys.exit(__doc__)
    place = sys.argv[1]
    try:
        bloom = read_filter(Path(place))
        # Any line end will do.  A bad byte is reported with its line, below.
        lines = open(sys.stdin.fileno(), encoding="utf-8-sig",
                     errors="surrogateescape")
        for number, line in enumerate(lines, 1):
            place = f"line {number}"
            key = line.removesuffix("\n")
            encoded = key.encode()
            if key in bloom:
                sys.stdout.buffer.write(encoded + b"\n")
    except BrokenPipeError:
        sys.exit(1)
    except (OSError, ValueError) as error:
        sys.exit(f"probe.py: {place}: {error}")


if __name__ == "__main__":
    main()
