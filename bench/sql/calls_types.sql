-- What each type has because it is a type: input and output, comparison and
-- hashing.  The functions' names come from the catalog.  "f" and "g" are two
-- values of the type, and "bytes" and "other_bytes" the same two as bytea.

-- name: output
SELECT count(:output(f)) FROM :pairs;
SELECT count(byteaout(bytes)) FROM :pairs;

-- name: input
SELECT count(:input(textout(hex))) FROM :pairs;
SELECT count(byteain(textout(hex))) FROM :pairs;

-- name: send
SELECT count(:send(f)) FROM :pairs;
SELECT count(byteasend(bytes)) FROM :pairs;

-- name: =
SELECT count(f = g) FROM :pairs;
SELECT count(bytes = other_bytes) FROM :pairs;

-- name: <>
SELECT count(f <> g) FROM :pairs;
SELECT count(bytes <> other_bytes) FROM :pairs;

-- name: <
SELECT count(f < g) FROM :pairs;
SELECT count(bytes < other_bytes) FROM :pairs;

-- name: <=
SELECT count(f <= g) FROM :pairs;
SELECT count(bytes <= other_bytes) FROM :pairs;

-- name: >
SELECT count(f > g) FROM :pairs;
SELECT count(bytes > other_bytes) FROM :pairs;

-- name: >=
SELECT count(f >= g) FROM :pairs;
SELECT count(bytes >= other_bytes) FROM :pairs;

-- name: compare
SELECT count(:compare(f, g)) FROM :pairs;
SELECT count(byteacmp(bytes, other_bytes)) FROM :pairs;

-- name: hash
SELECT count(:hash(f)) FROM :pairs;
SELECT count(hash_array(ARRAY[bytes])) FROM :pairs;

-- name: hash_extended
SELECT count(:hash_extended(f, 1)) FROM :pairs;
SELECT count(hash_array_extended(ARRAY[bytes], 1)) FROM :pairs;
