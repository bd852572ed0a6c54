"""Filters and keys as bound parameters, in text and in binary."""

import datetime
import decimal
import ipaddress
import unittest
import uuid

import psycopg
from psycopg.adapt import Dumper
from psycopg.pq import Format
from psycopg.types import TypeInfo
from psycopg.types.json import Jsonb

# Each key, as SQL and as Python.
KEYS = [
    ("-7::bigint", -7),
    ("5", decimal.Decimal("5.00")),
    ("1e30", 10**30),
    ("1.5::real", 1.5),
    ("U&'caf\\00E9'::varchar", "caf\u00e9"),
    ("'\\x00ff'::bytea", b"\x00\xff"),
    ("md5('')::uuid", uuid.UUID("d41d8cd98f00b204e9800998ecf8427e")),
    ("'2025-01-02'::timestamp", datetime.date(2025, 1, 2)),
    ("'24 hours'::interval", datetime.timedelta(days=1)),
    ("'10.0.0.1'::inet", ipaddress.ip_address("10.0.0.1")),
    ("'{\"a\": 1.0}'::jsonb", Jsonb({"a": 1})),
    ("ARRAY[1, 2]::bigint[]", [1, 2]),
]


class Wire:
    """A value in the form in which the server sent it."""

    def __init__(self, data):
        self.data = data.encode() if isinstance(data, str) else bytes(data)


class Cases:
    def setUp(self):
        self.connection = psycopg.connect(
            autocommit=True, client_encoding="UTF8"
        )
        self.addCleanup(self.connection.close)

    def value(self, query, *parameters, prepare=None):
        binary = self.format == Format.BINARY
        return self.connection.execute(
            query.replace("?", "%b" if binary else "%t"),
            parameters,
            binary=binary,
            prepare=prepare,
        ).fetchone()[0]

    def fetch(self, type_name, query):
        """Fetches a value, to be sent back as its own type and format."""

        class WireDumper(Dumper):
            format = self.format
            oid = TypeInfo.fetch(self.connection, type_name).oid

            def dump(self, value):
                return value.data

        wire_type = type(type_name, (Wire,), {})
        self.connection.adapters.register_dumper(wire_type, WireDumper)
        return wire_type(self.value(query))

    def test_filter_goes_back(self):
        for name in ("bloom", "counting_bloom"):
            build = f"SELECT {name}_agg(n) FROM generate_series(1, 50000) n"
            f = self.fetch(f"{name}filter", build)
            self.assertTrue(self.value(f"SELECT ? = ({build})", f))
            self.assertTrue(self.value("SELECT ? @> ?", f, 50000))
            self.assertTrue(self.value("SELECT ? @> ALL (?)", f, [1, 2, 3]))
            self.assertFalse(self.value("SELECT ? @> ?", f, 0))

    def test_filter_as_bytes_or_string(self):
        build = "SELECT bloom_agg(7)"
        for form in ("bytea", "text"):
            f = self.value(f"{build}::{form}")
            for cast in ("?", f"?::{form}"):
                self.assertTrue(
                    self.value(f"SELECT {cast}::bloomfilter = ({build})", f)
                )

    def test_bloomkey_goes_back(self):
        key = self.fetch("bloomkey", "SELECT bloom_key(1, 'x')")
        probe = "SELECT bloom_agg((1, 'x')) @> "
        self.assertTrue(self.value(probe + "?", key))
        self.assertTrue(self.value(probe + "bloom_key(?, ?)", 1, "x"))

    def test_list_of_strings(self):
        probe = "SELECT bloom_agg('a'::text) @> ANY (?::text[])"
        self.assertTrue(self.value(probe, ["b", "a"]))
        with self.assertRaisesRegex(psycopg.Error, "ANY"):
            self.value("SELECT bloom_agg(1) @> ?", [1])

    def test_keys(self):
        for literal, key in KEYS:
            with self.subTest(literal):
                self.assertTrue(
                    self.value(f"SELECT bloom_agg({literal}) @> ?", key)
                )

    def test_string_is_no_number(self):
        with self.assertRaises(psycopg.errors.DatatypeMismatch):
            self.value("SELECT bloom_agg(42) @> ?", "42")
        self.assertTrue(self.value("SELECT bloom_agg(42) @> ?::bigint", "42"))

    def test_damaged_filter(self):
        f = self.fetch("bloomfilter", "SELECT bloom_agg(7)")
        f.data = f.data[:-2]
        with self.assertRaisesRegex(psycopg.DataError, "checksum"):
            self.value("SELECT ? @> 7", f)

    def test_prepared_scan_takes_each_filter(self):
        self.connection.execute(
            "CREATE TEMPORARY TABLE t AS SELECT generate_series(1, 50000) n;"
            "ANALYZE t; SET plan_cache_mode = force_generic_plan"
        )
        scan = "SELECT array_agg(n) FROM t WHERE n <@ ?"
        filters = [
            self.value(f"SELECT bloom_agg({key}, 1e-9)::bytea")
            for key in range(1, 4)
        ]
        self.assertEqual(
            [
                self.value(scan + "::bloomfilter", f, prepare=True)
                for f in filters
            ],
            [[1], [2], [3]],
        )


class Text(Cases, unittest.TestCase):
    format = Format.TEXT


class Binary(Cases, unittest.TestCase):
    format = Format.BINARY


if __name__ == "__main__":
    unittest.main()
