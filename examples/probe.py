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
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from xxhash import xxh3_64_intdigest as xxh3

PREAMBLE = struct.Struct("<2sBBdH")
DESCRIPTOR = struct.Struct("<BBBBII")
KINDS = {b"BF": (1, 3, 5), b"CF": (2, 4)}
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


def next_draw(draw: int) -> int:
    return (draw ^ draw >> 32) * 0x9E3779B97F4A7C15 % 2**64


def integer(cells: memoryview, offset: int, size: int) -> int:
    return int.from_bytes(cells[offset:offset + size], "little")


class Bloom(NamedTuple):
    cell_bits: int
    blocks_per_key: int
    cells_per_block: int
    nblocks: int

    def size(self) -> int:
        is_possible = (1 <= self.blocks_per_key <= 64
                       and 1 <= self.cells_per_block <= 8)
        return self.nblocks * 64 * self.cell_bits if is_possible else 0

    def holds(self, cells: memoryview, draw: int) -> bool:
        for _ in range(self.blocks_per_key):
            block = (draw >> 32) * self.nblocks >> 32
            state = draw % 2**32
            for _ in range(self.cells_per_block):
                state = state * 0x93D765DD % 2**32
                bit = (512 * block + (state >> 23)) * self.cell_bits
                if (cells[bit // 8] >> bit % 8) % 2**self.cell_bits == 0:
                    return False
            draw = next_draw(draw)
        return True


class Ribbon(NamedTuple):
    ncolumns: int
    nnarrow: int
    nsegments: int
    nshards: int

    def offset(self, segment: int) -> int:
        words = segment * self.ncolumns - min(segment, self.nnarrow)
        return 5 * self.nshards + 4 + 8 * words

    def size(self) -> int:
        if not (1 + (self.nnarrow > 0) <= self.ncolumns <= 31
                and self.nsegments >= 2 and self.nshards):
            return 0
        return self.offset(self.nsegments) + 8 * (-self.ncolumns % 8)

    def holds(self, cells: memoryview, key_hash: int) -> bool:
        entry = 5 * (key_hash * self.nshards >> 64)
        first, seed, end = struct.unpack_from("<IBI", cells, entry)
        if seed == 255:
            return True
        draw = next_draw((key_hash + seed * 0xD1342543DE82EF95) % 2**64)
        slot = first + min((draw >> 32) * (end - first - 32) >> 32,
                           end - first - 65)
        picked = (next_draw(draw) | 1) << slot % 64
        low, high = self.offset(slot // 64), self.offset(slot // 64 + 1)
        for column in range((high - low) // 8):
            slots = (integer(cells, low + 8 * column, 8)
                     | integer(cells, high + 8 * column, 8) << 64)
            if (slots & picked).bit_count() % 2 != key_hash >> column & 1:
                return False
        return True


class Quotient(NamedTuple):
    remainder_bits: int
    nblocks: int
    nbytes: int

    def size(self) -> int:
        is_possible = 1 <= self.remainder_bits <= 29 and self.nblocks
        return self.nbytes if is_possible else 0

    def holds(self, cells: memoryview, key_hash: int) -> bool:
        width = self.remainder_bits
        block, rest = divmod(key_hash * self.nblocks, 2**64)
        bucket, remainder = divmod(rest >> (57 - width), 2**width)
        before, through = struct.unpack_from("<II", cells, 4 * block)
        size = 16 + through - before
        bits = integer(cells, 4 * self.nblocks + 4 + 16 * block + before, size)
        runs = f"{bits:0{8 * size}b}"[::-1].split("0", bucket + 1)
        first = sum(map(len, runs[:bucket]))
        return any(
            (bits >> (8 * size - (index + 1) * width)) % 2**width == remainder
            for index in range(first, first + len(runs[bucket])))


def read_layer(kind: int, a: int, b: int, count: int,
               nkeys: int) -> Bloom | Ribbon | Quotient:
    """Takes a descriptor's fields, whose meaning depends on its kind."""
    if kind <= 2:
        return Bloom(1 if kind == 1 else 4, a, b, count)
    if kind == 3:
        return Ribbon(a, count * b // 256, count, -(-nkeys // 2048))
    return Quotient(a, -(-nkeys // b) if 64 <= b <= 128 else 0, count)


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

        self.layers: list[tuple[Bloom | Ribbon | Quotient, memoryview]] = []
        for kind, _, *fields in DESCRIPTOR.iter_unpack(body[start:end]):
            if kind not in KINDS[magic]:
                raise ValueError(f"unknown kind of layer {kind}")
            layer = read_layer(kind, *fields)
            if not layer.size():
                raise ValueError("impossible layer")
            start, end = end, end + layer.size()
            self.layers.append((layer, body[start:end]))
        if end != len(body):
            raise ValueError("its length does not match its header")

    def __contains__(self, key: str) -> bool:
        if self.signature == NO_KEYS:
            return False
        name, hash_key = CLASSES[self.signature]
        try:
            key_hash = hash_key(key)
        except (ValueError, ArithmeticError):
            if not key.strip():  # a blank line among numbers or UUIDs
                return False
            raise ValueError(f"{key!r} is not a {name} key") from None
        return any(layer.holds(cells, key_hash)
                   for layer, cells in self.layers)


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
    except (OSError, ValueError, struct.error) as error:
        sys.exit(f"probe.py: {place}: {error}")


if __name__ == "__main__":
    main()
