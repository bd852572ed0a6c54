-- Reads a value whole and does nothing else: this is get_byte(), which detoasts
-- its argument, under another signature.
CREATE FUNCTION read_whole(bloomfilter, int DEFAULT 0) RETURNS int
LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'byteaGetByte';

-- The capacity of a filter of just under this size, at a rate of 1%.
CREATE FUNCTION capacity_for(bytes bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 0.999 * bytes * 1e7 / bloom_size(1e7, 0.01);
