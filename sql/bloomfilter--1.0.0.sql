\echo Use "CREATE EXTENSION bloomfilter" to load this file. \quit

/*
 * Types
 *
 * The two filter types have a category of their own, in which bloomfilter is
 * preferred, so that an untyped argument picks the plain overload.
 */

CREATE TYPE bloomfilter;

CREATE FUNCTION bloomfilter_in(cstring)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_in';
COMMENT ON FUNCTION bloomfilter_in(cstring) IS 'I/O';

CREATE FUNCTION bloomfilter_out(bloomfilter)
	RETURNS cstring LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_out';
COMMENT ON FUNCTION bloomfilter_out(bloomfilter) IS 'I/O';

CREATE FUNCTION bloomfilter_recv(internal)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_recv';
COMMENT ON FUNCTION bloomfilter_recv(internal) IS 'I/O';

CREATE FUNCTION bloomfilter_send(bloomfilter)
	RETURNS bytea LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_send';
COMMENT ON FUNCTION bloomfilter_send(bloomfilter) IS 'I/O';

CREATE TYPE bloomfilter (
	INPUT = bloomfilter_in,
	OUTPUT = bloomfilter_out,
	RECEIVE = bloomfilter_recv,
	SEND = bloomfilter_send,
	STORAGE = extended,
	CATEGORY = 'b',
	PREFERRED = true
);
COMMENT ON TYPE bloomfilter IS 'set of keys that can answer "no" or "maybe"';

CREATE TYPE counting_bloomfilter;

CREATE FUNCTION counting_bloomfilter_in(cstring)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_in';
COMMENT ON FUNCTION counting_bloomfilter_in(cstring) IS 'I/O';

CREATE FUNCTION counting_bloomfilter_out(counting_bloomfilter)
	RETURNS cstring LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_out';
COMMENT ON FUNCTION counting_bloomfilter_out(counting_bloomfilter) IS 'I/O';

CREATE FUNCTION counting_bloomfilter_recv(internal)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_recv';
COMMENT ON FUNCTION counting_bloomfilter_recv(internal) IS 'I/O';

CREATE FUNCTION counting_bloomfilter_send(counting_bloomfilter)
	RETURNS bytea LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_send';
COMMENT ON FUNCTION counting_bloomfilter_send(counting_bloomfilter) IS 'I/O';

CREATE TYPE counting_bloomfilter (
	INPUT = counting_bloomfilter_in,
	OUTPUT = counting_bloomfilter_out,
	RECEIVE = counting_bloomfilter_recv,
	SEND = counting_bloomfilter_send,
	-- Even full counters compress, and could then not be probed in slices.
	STORAGE = external,
	CATEGORY = 'b'
);
COMMENT ON TYPE counting_bloomfilter
	IS 'Bloom filter from which keys can be removed';

CREATE TYPE bloomkey;

CREATE FUNCTION bloomkey_in(cstring)
	RETURNS bloomkey LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_key_in';
COMMENT ON FUNCTION bloomkey_in(cstring) IS 'I/O';

CREATE FUNCTION bloomkey_out(bloomkey)
	RETURNS cstring LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_out';
COMMENT ON FUNCTION bloomkey_out(bloomkey) IS 'I/O';

CREATE FUNCTION bloomkey_recv(internal)
	RETURNS bloomkey LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_key_recv';
COMMENT ON FUNCTION bloomkey_recv(internal) IS 'I/O';

CREATE FUNCTION bloomkey_send(bloomkey)
	RETURNS bytea LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_send';
COMMENT ON FUNCTION bloomkey_send(bloomkey) IS 'I/O';

CREATE TYPE bloomkey (
	INPUT = bloomkey_in,
	OUTPUT = bloomkey_out,
	RECEIVE = bloomkey_recv,
	SEND = bloomkey_send,
	STORAGE = extended
);
COMMENT ON TYPE bloomkey IS 'several values as one Bloom filter key';

/*
 * Casts
 */

CREATE FUNCTION bloomfilter_from_bytea(bytea)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_from_bytea';
COMMENT ON FUNCTION bloomfilter_from_bytea(bytea) IS 'validate the binary form';

CREATE CAST (bytea AS bloomfilter)
	WITH FUNCTION bloomfilter_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS bloomfilter) IS 'validate the binary form';

CREATE CAST (bloomfilter AS bytea)
	WITH FUNCTION bloomfilter_send(bloomfilter) AS ASSIGNMENT;
COMMENT ON CAST (bloomfilter AS bytea) IS 'binary form';

CREATE FUNCTION counting_bloomfilter_from_bytea(bytea)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_from_bytea';
COMMENT ON FUNCTION counting_bloomfilter_from_bytea(bytea)
	IS 'validate the binary form';

CREATE CAST (bytea AS counting_bloomfilter)
	WITH FUNCTION counting_bloomfilter_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS counting_bloomfilter) IS 'validate the binary form';

CREATE CAST (counting_bloomfilter AS bytea)
	WITH FUNCTION counting_bloomfilter_send(counting_bloomfilter) AS ASSIGNMENT;
COMMENT ON CAST (counting_bloomfilter AS bytea) IS 'binary form';

CREATE FUNCTION bloomfilter_from_counting(counting_bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_from_counting';
COMMENT ON FUNCTION bloomfilter_from_counting(counting_bloomfilter)
	IS 'drop the counts';

CREATE CAST (counting_bloomfilter AS bloomfilter)
	WITH FUNCTION bloomfilter_from_counting(counting_bloomfilter) AS ASSIGNMENT;
COMMENT ON CAST (counting_bloomfilter AS bloomfilter) IS 'drop the counts';

/*
 * Building
 *
 * Functions that take parameters or change a filter are not strict: NULL is an
 * error there, since a NULL result would wipe a stored filter.
 */

CREATE FUNCTION bloom_empty()
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_empty';
COMMENT ON FUNCTION bloom_empty()
	IS 'empty filter that grows, at a rate of 0.01';

CREATE FUNCTION bloom_empty(rate float8)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_empty';
COMMENT ON FUNCTION bloom_empty(float8) IS 'empty filter that grows';

CREATE FUNCTION bloom_empty(capacity float8, rate float8)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_empty';
COMMENT ON FUNCTION bloom_empty(float8, float8) IS 'empty filter of fixed size';

CREATE FUNCTION counting_bloom_empty(capacity float8, rate float8)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_empty';
COMMENT ON FUNCTION counting_bloom_empty(float8, float8)
	IS 'empty counting filter';

CREATE FUNCTION bloom_classic(bits bigint, hashes integer)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_classic';
COMMENT ON FUNCTION bloom_classic(bigint, integer) IS 'empty textbook filter';

CREATE FUNCTION bloom_size(capacity float8, rate float8)
	RETURNS bigint LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_size';
COMMENT ON FUNCTION bloom_size(float8, float8)
	IS 'bytes that a fixed filter takes';

CREATE FUNCTION bloom_key(VARIADIC parts "any")
	RETURNS bloomkey LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_key';
COMMENT ON FUNCTION bloom_key(VARIADIC "any")
	IS 'the same key as the row of the arguments';

CREATE FUNCTION bloom_add(f bloomfilter, key anycompatible)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_add';
COMMENT ON FUNCTION bloom_add(bloomfilter, anycompatible)
	IS 'filter with one more key';

CREATE FUNCTION bloom_add_all(f bloomfilter, keys anycompatiblearray)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_add_all';
COMMENT ON FUNCTION bloom_add_all(bloomfilter, anycompatiblearray)
	IS 'filter with an array''s keys added';

CREATE FUNCTION bloom_add(f counting_bloomfilter, key anycompatible)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_add';
COMMENT ON FUNCTION bloom_add(counting_bloomfilter, anycompatible)
	IS 'filter with one more key';

CREATE FUNCTION bloom_add_all(f counting_bloomfilter, keys anycompatiblearray)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_add_all';
COMMENT ON FUNCTION bloom_add_all(counting_bloomfilter, anycompatiblearray)
	IS 'filter with an array''s keys added';

CREATE FUNCTION bloom_remove(f counting_bloomfilter, key anycompatible)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_remove';
COMMENT ON FUNCTION bloom_remove(counting_bloomfilter, anycompatible)
	IS 'filter with one occurrence of a key removed';

CREATE FUNCTION bloom_remove_all(
	f counting_bloomfilter,
	keys anycompatiblearray)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_remove_all';
COMMENT ON FUNCTION bloom_remove_all(counting_bloomfilter, anycompatiblearray)
	IS 'filter with an array''s keys removed';

/*
 * Aggregates of keys
 *
 * SSPACE is what a group of a hundred keys takes before its result is made.
 */

CREATE FUNCTION bloom_agg_combine(internal, internal)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_agg_combine';
COMMENT ON FUNCTION bloom_agg_combine(internal, internal)
	IS 'aggregate combine function';

CREATE FUNCTION bloom_agg_serialize(internal)
	RETURNS bytea LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_agg_serialize';
COMMENT ON FUNCTION bloom_agg_serialize(internal)
	IS 'aggregate serial function';

CREATE FUNCTION bloom_agg_deserialize(bytea, internal)
	RETURNS internal LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_agg_deserialize';
COMMENT ON FUNCTION bloom_agg_deserialize(bytea, internal)
	IS 'aggregate deserial function';

CREATE FUNCTION bloom_agg_default_final(internal)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_agg_default_final';
COMMENT ON FUNCTION bloom_agg_default_final(internal)
	IS 'aggregate final function';

CREATE FUNCTION bloom_agg_final(internal)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_agg_final';
COMMENT ON FUNCTION bloom_agg_final(internal) IS 'aggregate final function';

CREATE FUNCTION bloom_agg_step(internal, anycompatible)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_agg_step';
COMMENT ON FUNCTION bloom_agg_step(internal, anycompatible)
	IS 'aggregate transition function';

CREATE AGGREGATE bloom_agg(key anycompatible) (
	SFUNC = bloom_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = bloom_agg_default_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_agg(anycompatible)
	IS 'filter sized to the distinct keys, at a rate of 0.01';

CREATE FUNCTION bloom_agg_step(internal, anycompatible, float8)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_agg_step';
COMMENT ON FUNCTION bloom_agg_step(internal, anycompatible, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE bloom_agg(key anycompatible, rate float8) (
	SFUNC = bloom_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_agg(anycompatible, float8)
	IS 'filter sized to the distinct keys';

CREATE FUNCTION bloom_agg_step(internal, anycompatible, float8, float8)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_agg_step';
COMMENT ON FUNCTION bloom_agg_step(internal, anycompatible, float8, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE bloom_agg(key anycompatible, capacity float8, rate float8) (
	SFUNC = bloom_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_agg(anycompatible, float8, float8)
	IS 'filter of fixed size';

CREATE FUNCTION counting_bloom_agg_final(internal)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_agg_final';
COMMENT ON FUNCTION counting_bloom_agg_final(internal)
	IS 'aggregate final function';

CREATE FUNCTION counting_bloom_agg_step(internal, anycompatible)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_agg_step';
COMMENT ON FUNCTION counting_bloom_agg_step(internal, anycompatible)
	IS 'aggregate transition function';

CREATE AGGREGATE counting_bloom_agg(key anycompatible) (
	SFUNC = counting_bloom_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = counting_bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE counting_bloom_agg(anycompatible)
	IS 'counting filter sized to the distinct keys, at a rate of 0.01';

CREATE FUNCTION counting_bloom_agg_step(internal, anycompatible, float8)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_agg_step';
COMMENT ON FUNCTION counting_bloom_agg_step(internal, anycompatible, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE counting_bloom_agg(key anycompatible, rate float8) (
	SFUNC = counting_bloom_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = counting_bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE counting_bloom_agg(anycompatible, float8)
	IS 'counting filter sized to the distinct keys';

CREATE FUNCTION counting_bloom_agg_step(internal, anycompatible, float8, float8)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_agg_step';
COMMENT ON FUNCTION counting_bloom_agg_step(internal, anycompatible, float8, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE counting_bloom_agg(key anycompatible, capacity float8, rate float8) (
	SFUNC = counting_bloom_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = counting_bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE counting_bloom_agg(anycompatible, float8, float8)
	IS 'counting filter of fixed size';

/*
 * Asking
 */

CREATE FUNCTION bloom_support(internal)
	RETURNS internal LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_support';
COMMENT ON FUNCTION bloom_support(internal)
	IS 'planner support for membership tests';

CREATE FUNCTION bloom_selectivity(internal, oid, internal, integer)
	RETURNS float8 LANGUAGE c STABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_selectivity';
COMMENT ON FUNCTION bloom_selectivity(internal, oid, internal, integer)
	IS 'restriction selectivity of membership tests';

CREATE FUNCTION bloom_detoast(bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_detoast';
COMMENT ON FUNCTION bloom_detoast(bloomfilter)
	IS 'the same filter, in memory; the planner adds it for parallel workers';

CREATE FUNCTION bloom_contains(f bloomfilter, key anycompatible)
	RETURNS boolean LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT bloom_support
	AS 'MODULE_PATHNAME', 'bloomfilter_contains';
COMMENT ON FUNCTION bloom_contains(bloomfilter, anycompatible)
	IS 'false if the key is certainly absent';

CREATE FUNCTION bloom_contained(key anycompatible, f bloomfilter)
	RETURNS boolean LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT bloom_support
	AS 'MODULE_PATHNAME', 'bloomfilter_contained';
COMMENT ON FUNCTION bloom_contained(anycompatible, bloomfilter)
	IS 'false if the key is certainly absent';

CREATE OPERATOR @> (
	LEFTARG = bloomfilter, RIGHTARG = anycompatible,
	FUNCTION = bloom_contains,
	COMMUTATOR = <@,
	RESTRICT = bloom_selectivity, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR @> (bloomfilter, anycompatible) IS 'may contain';

CREATE OPERATOR <@ (
	LEFTARG = anycompatible, RIGHTARG = bloomfilter,
	FUNCTION = bloom_contained,
	COMMUTATOR = @>,
	RESTRICT = bloom_selectivity, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR <@ (anycompatible, bloomfilter) IS 'may be contained by';

CREATE FUNCTION bloom_cardinality(f bloomfilter)
	RETURNS bigint LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_cardinality';
COMMENT ON FUNCTION bloom_cardinality(bloomfilter)
	IS 'estimated number of distinct keys';

CREATE FUNCTION bloom_false_positive_rate(f bloomfilter)
	RETURNS float8 LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_false_positive_rate';
COMMENT ON FUNCTION bloom_false_positive_rate(bloomfilter)
	IS 'the rate now, from the cells that are set';

CREATE FUNCTION bloom_info(
	f bloomfilter,
	OUT key_type text,
	OUT bytes bigint,
	OUT bits bigint,
	OUT hashes integer,
	OUT layers integer,
	OUT capacity bigint,
	OUT target_rate float8,
	OUT fill float8,
	OUT cardinality bigint,
	OUT false_positive_rate float8)
	RETURNS record LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_info';
COMMENT ON FUNCTION bloom_info(bloomfilter) IS 'shape and estimates';

CREATE FUNCTION bloom_detoast(counting_bloomfilter)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_detoast';
COMMENT ON FUNCTION bloom_detoast(counting_bloomfilter)
	IS 'the same filter, in memory; the planner adds it for parallel workers';

CREATE FUNCTION bloom_contains(f counting_bloomfilter, key anycompatible)
	RETURNS boolean LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT bloom_support
	AS 'MODULE_PATHNAME', 'bloomfilter_contains';
COMMENT ON FUNCTION bloom_contains(counting_bloomfilter, anycompatible)
	IS 'false if the key is certainly absent';

CREATE FUNCTION bloom_contained(key anycompatible, f counting_bloomfilter)
	RETURNS boolean LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT bloom_support
	AS 'MODULE_PATHNAME', 'bloomfilter_contained';
COMMENT ON FUNCTION bloom_contained(anycompatible, counting_bloomfilter)
	IS 'false if the key is certainly absent';

CREATE OPERATOR @> (
	LEFTARG = counting_bloomfilter, RIGHTARG = anycompatible,
	FUNCTION = bloom_contains,
	COMMUTATOR = <@,
	RESTRICT = bloom_selectivity, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR @> (counting_bloomfilter, anycompatible) IS 'may contain';

CREATE OPERATOR <@ (
	LEFTARG = anycompatible, RIGHTARG = counting_bloomfilter,
	FUNCTION = bloom_contained,
	COMMUTATOR = @>,
	RESTRICT = bloom_selectivity, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR <@ (anycompatible, counting_bloomfilter)
	IS 'may be contained by';

CREATE FUNCTION bloom_cardinality(f counting_bloomfilter)
	RETURNS bigint LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_cardinality';
COMMENT ON FUNCTION bloom_cardinality(counting_bloomfilter)
	IS 'estimated number of distinct keys';

CREATE FUNCTION bloom_false_positive_rate(f counting_bloomfilter)
	RETURNS float8 LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_false_positive_rate';
COMMENT ON FUNCTION bloom_false_positive_rate(counting_bloomfilter)
	IS 'the rate now, from the cells that are set';

CREATE FUNCTION bloom_info(
	f counting_bloomfilter,
	OUT key_type text,
	OUT bytes bigint,
	OUT bits bigint,
	OUT hashes integer,
	OUT layers integer,
	OUT capacity bigint,
	OUT target_rate float8,
	OUT fill float8,
	OUT cardinality bigint,
	OUT false_positive_rate float8)
	RETURNS record LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_info';
COMMENT ON FUNCTION bloom_info(counting_bloomfilter) IS 'shape and estimates';

CREATE FUNCTION bloom_count(f counting_bloomfilter, key anycompatible)
	RETURNS integer LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT bloom_support
	AS 'MODULE_PATHNAME', 'bloomfilter_count';
COMMENT ON FUNCTION bloom_count(counting_bloomfilter, anycompatible)
	IS 'at least the key''s occurrences, up to 15';

/*
 * Combining
 */

CREATE FUNCTION bloom_union(f bloomfilter, g bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_union';
COMMENT ON FUNCTION bloom_union(bloomfilter, bloomfilter)
	IS 'filter with the keys of either';

CREATE OPERATOR | (
	LEFTARG = bloomfilter, RIGHTARG = bloomfilter,
	FUNCTION = bloom_union,
	COMMUTATOR = |
);
COMMENT ON OPERATOR | (bloomfilter, bloomfilter) IS 'union';

CREATE FUNCTION bloom_union_step(bloomfilter, bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_union_step';
COMMENT ON FUNCTION bloom_union_step(bloomfilter, bloomfilter)
	IS 'aggregate transition and combine function';

CREATE FUNCTION bloom_union_final(bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_union_final';
COMMENT ON FUNCTION bloom_union_final(bloomfilter)
	IS 'aggregate final function';

CREATE AGGREGATE bloom_union_agg(f bloomfilter) (
	SFUNC = bloom_union_step, STYPE = bloomfilter, SSPACE = 65536,
	FINALFUNC = bloom_union_final, COMBINEFUNC = bloom_union_step,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_union_agg(bloomfilter) IS 'union of all the filters';

CREATE FUNCTION bloom_union(f counting_bloomfilter, g counting_bloomfilter)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_union';
COMMENT ON FUNCTION bloom_union(counting_bloomfilter, counting_bloomfilter)
	IS 'filter with the counts of both, summed';

CREATE OPERATOR | (
	LEFTARG = counting_bloomfilter, RIGHTARG = counting_bloomfilter,
	FUNCTION = bloom_union,
	COMMUTATOR = |
);
COMMENT ON OPERATOR | (counting_bloomfilter, counting_bloomfilter) IS 'union';

CREATE FUNCTION bloom_union_step(counting_bloomfilter, counting_bloomfilter)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_union_step';
COMMENT ON FUNCTION bloom_union_step(counting_bloomfilter, counting_bloomfilter)
	IS 'aggregate transition and combine function';

CREATE FUNCTION bloom_union_final(counting_bloomfilter)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_counting_union_final';
COMMENT ON FUNCTION bloom_union_final(counting_bloomfilter)
	IS 'aggregate final function';

CREATE AGGREGATE bloom_union_agg(f counting_bloomfilter) (
	SFUNC = bloom_union_step, STYPE = counting_bloomfilter, SSPACE = 65536,
	FINALFUNC = bloom_union_final, COMBINEFUNC = bloom_union_step,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_union_agg(counting_bloomfilter)
	IS 'union of all the filters';

CREATE FUNCTION bloom_intersection(f bloomfilter, g bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_intersection';
COMMENT ON FUNCTION bloom_intersection(bloomfilter, bloomfilter)
	IS 'filter with the keys of both';

CREATE OPERATOR & (
	LEFTARG = bloomfilter, RIGHTARG = bloomfilter,
	FUNCTION = bloom_intersection,
	COMMUTATOR = &
);
COMMENT ON OPERATOR & (bloomfilter, bloomfilter) IS 'intersection';

CREATE FUNCTION bloom_intersection_step(bloomfilter, bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_intersection_step';
COMMENT ON FUNCTION bloom_intersection_step(bloomfilter, bloomfilter)
	IS 'aggregate transition and combine function';

CREATE FUNCTION bloom_intersection_final(bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_intersection_final';
COMMENT ON FUNCTION bloom_intersection_final(bloomfilter)
	IS 'aggregate final function';

CREATE AGGREGATE bloom_intersection_agg(f bloomfilter) (
	SFUNC = bloom_intersection_step, STYPE = bloomfilter, SSPACE = 65536,
	FINALFUNC = bloom_intersection_final, COMBINEFUNC = bloom_intersection_step,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_intersection_agg(bloomfilter)
	IS 'intersection of all the filters';

CREATE FUNCTION bloom_intersection_cardinality(f bloomfilter, g bloomfilter)
	RETURNS bigint LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_intersection_cardinality';
COMMENT ON FUNCTION bloom_intersection_cardinality(bloomfilter, bloomfilter)
	IS 'estimated number of keys in both';

/*
 * Comparison
 *
 * All three types compare by their stored bytes, with bytea's own functions.
 */

CREATE FUNCTION bloomfilter_eq(bloomfilter, bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteaeq';
COMMENT ON FUNCTION bloomfilter_eq(bloomfilter, bloomfilter) IS 'equal';

CREATE OPERATOR = (
	LEFTARG = bloomfilter, RIGHTARG = bloomfilter,
	FUNCTION = bloomfilter_eq,
	COMMUTATOR = =, NEGATOR = <>,
	RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR = (bloomfilter, bloomfilter) IS 'equal';

CREATE FUNCTION bloomfilter_ne(bloomfilter, bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteane';
COMMENT ON FUNCTION bloomfilter_ne(bloomfilter, bloomfilter) IS 'not equal';

CREATE OPERATOR <> (
	LEFTARG = bloomfilter, RIGHTARG = bloomfilter,
	FUNCTION = bloomfilter_ne,
	COMMUTATOR = <>, NEGATOR = =,
	RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR <> (bloomfilter, bloomfilter) IS 'not equal';

CREATE FUNCTION bloomfilter_lt(bloomfilter, bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'bytealt';
COMMENT ON FUNCTION bloomfilter_lt(bloomfilter, bloomfilter) IS 'less than';

CREATE OPERATOR < (
	LEFTARG = bloomfilter, RIGHTARG = bloomfilter,
	FUNCTION = bloomfilter_lt,
	COMMUTATOR = >, NEGATOR = >=,
	RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR < (bloomfilter, bloomfilter) IS 'less than';

CREATE FUNCTION bloomfilter_le(bloomfilter, bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteale';
COMMENT ON FUNCTION bloomfilter_le(bloomfilter, bloomfilter)
	IS 'less than or equal';

CREATE OPERATOR <= (
	LEFTARG = bloomfilter, RIGHTARG = bloomfilter,
	FUNCTION = bloomfilter_le,
	COMMUTATOR = >=, NEGATOR = >,
	RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR <= (bloomfilter, bloomfilter) IS 'less than or equal';

CREATE FUNCTION bloomfilter_gt(bloomfilter, bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteagt';
COMMENT ON FUNCTION bloomfilter_gt(bloomfilter, bloomfilter) IS 'greater than';

CREATE OPERATOR > (
	LEFTARG = bloomfilter, RIGHTARG = bloomfilter,
	FUNCTION = bloomfilter_gt,
	COMMUTATOR = <, NEGATOR = <=,
	RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR > (bloomfilter, bloomfilter) IS 'greater than';

CREATE FUNCTION bloomfilter_ge(bloomfilter, bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteage';
COMMENT ON FUNCTION bloomfilter_ge(bloomfilter, bloomfilter)
	IS 'greater than or equal';

CREATE OPERATOR >= (
	LEFTARG = bloomfilter, RIGHTARG = bloomfilter,
	FUNCTION = bloomfilter_ge,
	COMMUTATOR = <=, NEGATOR = <,
	RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR >= (bloomfilter, bloomfilter) IS 'greater than or equal';

CREATE FUNCTION bloomfilter_cmp(bloomfilter, bloomfilter)
	RETURNS integer LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteacmp';
COMMENT ON FUNCTION bloomfilter_cmp(bloomfilter, bloomfilter)
	IS 'less-equal-greater';

CREATE FUNCTION bloomfilter_hash(bloomfilter)
	RETURNS integer LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'hashvarlena';
COMMENT ON FUNCTION bloomfilter_hash(bloomfilter) IS 'hash';

CREATE FUNCTION bloomfilter_hash_extended(bloomfilter, bigint)
	RETURNS bigint LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'hashvarlenaextended';
COMMENT ON FUNCTION bloomfilter_hash_extended(bloomfilter, bigint) IS 'hash';

CREATE OPERATOR CLASS bloomfilter_ops
	DEFAULT FOR TYPE bloomfilter USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 bloomfilter_cmp(bloomfilter, bloomfilter);
COMMENT ON OPERATOR FAMILY bloomfilter_ops USING btree
	IS 'order of the bytes';
COMMENT ON OPERATOR CLASS bloomfilter_ops USING btree IS 'order of the bytes';

CREATE OPERATOR CLASS bloomfilter_ops
	DEFAULT FOR TYPE bloomfilter USING hash AS
	OPERATOR 1 =,
	FUNCTION 1 bloomfilter_hash(bloomfilter),
	FUNCTION 2 bloomfilter_hash_extended(bloomfilter, bigint);
COMMENT ON OPERATOR FAMILY bloomfilter_ops USING hash
	IS 'hash of the bytes';
COMMENT ON OPERATOR CLASS bloomfilter_ops USING hash IS 'hash of the bytes';

CREATE FUNCTION counting_bloomfilter_eq(
	counting_bloomfilter,
	counting_bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteaeq';
COMMENT ON FUNCTION counting_bloomfilter_eq(counting_bloomfilter, counting_bloomfilter)
	IS 'equal';

CREATE OPERATOR = (
	LEFTARG = counting_bloomfilter, RIGHTARG = counting_bloomfilter,
	FUNCTION = counting_bloomfilter_eq,
	COMMUTATOR = =, NEGATOR = <>,
	RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR = (counting_bloomfilter, counting_bloomfilter) IS 'equal';

CREATE FUNCTION counting_bloomfilter_ne(
	counting_bloomfilter,
	counting_bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteane';
COMMENT ON FUNCTION counting_bloomfilter_ne(counting_bloomfilter, counting_bloomfilter)
	IS 'not equal';

CREATE OPERATOR <> (
	LEFTARG = counting_bloomfilter, RIGHTARG = counting_bloomfilter,
	FUNCTION = counting_bloomfilter_ne,
	COMMUTATOR = <>, NEGATOR = =,
	RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR <> (counting_bloomfilter, counting_bloomfilter)
	IS 'not equal';

CREATE FUNCTION counting_bloomfilter_lt(
	counting_bloomfilter,
	counting_bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'bytealt';
COMMENT ON FUNCTION counting_bloomfilter_lt(counting_bloomfilter, counting_bloomfilter)
	IS 'less than';

CREATE OPERATOR < (
	LEFTARG = counting_bloomfilter, RIGHTARG = counting_bloomfilter,
	FUNCTION = counting_bloomfilter_lt,
	COMMUTATOR = >, NEGATOR = >=,
	RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR < (counting_bloomfilter, counting_bloomfilter)
	IS 'less than';

CREATE FUNCTION counting_bloomfilter_le(
	counting_bloomfilter,
	counting_bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteale';
COMMENT ON FUNCTION counting_bloomfilter_le(counting_bloomfilter, counting_bloomfilter)
	IS 'less than or equal';

CREATE OPERATOR <= (
	LEFTARG = counting_bloomfilter, RIGHTARG = counting_bloomfilter,
	FUNCTION = counting_bloomfilter_le,
	COMMUTATOR = >=, NEGATOR = >,
	RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR <= (counting_bloomfilter, counting_bloomfilter)
	IS 'less than or equal';

CREATE FUNCTION counting_bloomfilter_gt(
	counting_bloomfilter,
	counting_bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteagt';
COMMENT ON FUNCTION counting_bloomfilter_gt(counting_bloomfilter, counting_bloomfilter)
	IS 'greater than';

CREATE OPERATOR > (
	LEFTARG = counting_bloomfilter, RIGHTARG = counting_bloomfilter,
	FUNCTION = counting_bloomfilter_gt,
	COMMUTATOR = <, NEGATOR = <=,
	RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR > (counting_bloomfilter, counting_bloomfilter)
	IS 'greater than';

CREATE FUNCTION counting_bloomfilter_ge(
	counting_bloomfilter,
	counting_bloomfilter)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteage';
COMMENT ON FUNCTION counting_bloomfilter_ge(counting_bloomfilter, counting_bloomfilter)
	IS 'greater than or equal';

CREATE OPERATOR >= (
	LEFTARG = counting_bloomfilter, RIGHTARG = counting_bloomfilter,
	FUNCTION = counting_bloomfilter_ge,
	COMMUTATOR = <=, NEGATOR = <,
	RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR >= (counting_bloomfilter, counting_bloomfilter)
	IS 'greater than or equal';

CREATE FUNCTION counting_bloomfilter_cmp(
	counting_bloomfilter,
	counting_bloomfilter)
	RETURNS integer LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteacmp';
COMMENT ON FUNCTION counting_bloomfilter_cmp(counting_bloomfilter, counting_bloomfilter)
	IS 'less-equal-greater';

CREATE FUNCTION counting_bloomfilter_hash(counting_bloomfilter)
	RETURNS integer LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'hashvarlena';
COMMENT ON FUNCTION counting_bloomfilter_hash(counting_bloomfilter) IS 'hash';

CREATE FUNCTION counting_bloomfilter_hash_extended(counting_bloomfilter, bigint)
	RETURNS bigint LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'hashvarlenaextended';
COMMENT ON FUNCTION counting_bloomfilter_hash_extended(counting_bloomfilter, bigint)
	IS 'hash';

CREATE OPERATOR CLASS counting_bloomfilter_ops
	DEFAULT FOR TYPE counting_bloomfilter USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 counting_bloomfilter_cmp(counting_bloomfilter, counting_bloomfilter);
COMMENT ON OPERATOR FAMILY counting_bloomfilter_ops USING btree
	IS 'order of the bytes';
COMMENT ON OPERATOR CLASS counting_bloomfilter_ops USING btree
	IS 'order of the bytes';

CREATE OPERATOR CLASS counting_bloomfilter_ops
	DEFAULT FOR TYPE counting_bloomfilter USING hash AS
	OPERATOR 1 =,
	FUNCTION 1 counting_bloomfilter_hash(counting_bloomfilter),
	FUNCTION 2 counting_bloomfilter_hash_extended(counting_bloomfilter, bigint);
COMMENT ON OPERATOR FAMILY counting_bloomfilter_ops USING hash
	IS 'hash of the bytes';
COMMENT ON OPERATOR CLASS counting_bloomfilter_ops USING hash
	IS 'hash of the bytes';

CREATE FUNCTION bloomkey_eq(bloomkey, bloomkey)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteaeq';
COMMENT ON FUNCTION bloomkey_eq(bloomkey, bloomkey) IS 'equal';

CREATE OPERATOR = (
	LEFTARG = bloomkey, RIGHTARG = bloomkey,
	FUNCTION = bloomkey_eq,
	COMMUTATOR = =, NEGATOR = <>,
	RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR = (bloomkey, bloomkey) IS 'equal';

CREATE FUNCTION bloomkey_ne(bloomkey, bloomkey)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteane';
COMMENT ON FUNCTION bloomkey_ne(bloomkey, bloomkey) IS 'not equal';

CREATE OPERATOR <> (
	LEFTARG = bloomkey, RIGHTARG = bloomkey,
	FUNCTION = bloomkey_ne,
	COMMUTATOR = <>, NEGATOR = =,
	RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR <> (bloomkey, bloomkey) IS 'not equal';

CREATE FUNCTION bloomkey_lt(bloomkey, bloomkey)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'bytealt';
COMMENT ON FUNCTION bloomkey_lt(bloomkey, bloomkey) IS 'less than';

CREATE OPERATOR < (
	LEFTARG = bloomkey, RIGHTARG = bloomkey,
	FUNCTION = bloomkey_lt,
	COMMUTATOR = >, NEGATOR = >=,
	RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR < (bloomkey, bloomkey) IS 'less than';

CREATE FUNCTION bloomkey_le(bloomkey, bloomkey)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteale';
COMMENT ON FUNCTION bloomkey_le(bloomkey, bloomkey) IS 'less than or equal';

CREATE OPERATOR <= (
	LEFTARG = bloomkey, RIGHTARG = bloomkey,
	FUNCTION = bloomkey_le,
	COMMUTATOR = >=, NEGATOR = >,
	RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR <= (bloomkey, bloomkey) IS 'less than or equal';

CREATE FUNCTION bloomkey_gt(bloomkey, bloomkey)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteagt';
COMMENT ON FUNCTION bloomkey_gt(bloomkey, bloomkey) IS 'greater than';

CREATE OPERATOR > (
	LEFTARG = bloomkey, RIGHTARG = bloomkey,
	FUNCTION = bloomkey_gt,
	COMMUTATOR = <, NEGATOR = <=,
	RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR > (bloomkey, bloomkey) IS 'greater than';

CREATE FUNCTION bloomkey_ge(bloomkey, bloomkey)
	RETURNS boolean LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteage';
COMMENT ON FUNCTION bloomkey_ge(bloomkey, bloomkey) IS 'greater than or equal';

CREATE OPERATOR >= (
	LEFTARG = bloomkey, RIGHTARG = bloomkey,
	FUNCTION = bloomkey_ge,
	COMMUTATOR = <=, NEGATOR = <,
	RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR >= (bloomkey, bloomkey) IS 'greater than or equal';

CREATE FUNCTION bloomkey_cmp(bloomkey, bloomkey)
	RETURNS integer LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'byteacmp';
COMMENT ON FUNCTION bloomkey_cmp(bloomkey, bloomkey) IS 'less-equal-greater';

CREATE FUNCTION bloomkey_hash(bloomkey)
	RETURNS integer LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'hashvarlena';
COMMENT ON FUNCTION bloomkey_hash(bloomkey) IS 'hash';

CREATE FUNCTION bloomkey_hash_extended(bloomkey, bigint)
	RETURNS bigint LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'hashvarlenaextended';
COMMENT ON FUNCTION bloomkey_hash_extended(bloomkey, bigint) IS 'hash';

CREATE OPERATOR CLASS bloomkey_ops
	DEFAULT FOR TYPE bloomkey USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 bloomkey_cmp(bloomkey, bloomkey);
COMMENT ON OPERATOR FAMILY bloomkey_ops USING btree
	IS 'order of the bytes';
COMMENT ON OPERATOR CLASS bloomkey_ops USING btree IS 'order of the bytes';

CREATE OPERATOR CLASS bloomkey_ops
	DEFAULT FOR TYPE bloomkey USING hash AS
	OPERATOR 1 =,
	FUNCTION 1 bloomkey_hash(bloomkey),
	FUNCTION 2 bloomkey_hash_extended(bloomkey, bigint);
COMMENT ON OPERATOR FAMILY bloomkey_ops USING hash
	IS 'hash of the bytes';
COMMENT ON OPERATOR CLASS bloomkey_ops USING hash IS 'hash of the bytes';
