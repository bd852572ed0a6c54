\echo Use "ALTER EXTENSION bloomfilter UPDATE TO '1.1.0'" to load this file. \quit

/*
 * Joins
 */

CREATE FUNCTION bloom_enable_joins()
	RETURNS void LANGUAGE c VOLATILE PARALLEL UNSAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_enable_joins';
COMMENT ON FUNCTION bloom_enable_joins()
	IS 'turns automatic join filters on for this connection';

-- Both are restricted, as a worker lacks what its leader has just counted.
CREATE FUNCTION bloom_join_stats(
		OUT filters_built bigint, OUT key_scans bigint,
		OUT rows_checked bigint, OUT rows_removed bigint,
		OUT lookups_checked bigint, OUT lookups_skipped bigint,
		OUT partitions_skipped bigint,
		OUT scope text, OUT stats_reset timestamptz)
	RETURNS record LANGUAGE c VOLATILE PARALLEL RESTRICTED
	AS 'MODULE_PATHNAME', 'bloomfilter_join_stats';
COMMENT ON FUNCTION bloom_join_stats()
	IS 'the row of the view bloom_join_stats';

CREATE FUNCTION bloom_join_stats_reset()
	RETURNS void LANGUAGE c VOLATILE PARALLEL RESTRICTED
	AS 'MODULE_PATHNAME', 'bloomfilter_join_stats_reset';
COMMENT ON FUNCTION bloom_join_stats_reset()
	IS 'sets the counters of bloom_join_stats to zero';

CREATE VIEW bloom_join_stats AS SELECT * FROM bloom_join_stats();
COMMENT ON VIEW bloom_join_stats
	IS 'what automatic join filters have done, in the server or in this connection';
GRANT SELECT ON bloom_join_stats TO PUBLIC;

/*
 * Storage
 *
 * A compressed filter cannot be probed in slices, and is slow to store.
 */

ALTER TYPE bloomfilter SET (STORAGE = external);

/*
 * Untyped parts of a key; src/type/untyped.c explains.
 */

CREATE TYPE bloom_untyped;

CREATE FUNCTION bloom_untyped_in(cstring)
	RETURNS bloom_untyped LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_untyped_in';
COMMENT ON FUNCTION bloom_untyped_in(cstring) IS 'I/O';

CREATE FUNCTION bloom_untyped_out(bloom_untyped)
	RETURNS cstring LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE
	AS 'textout';
COMMENT ON FUNCTION bloom_untyped_out(bloom_untyped) IS 'I/O';

CREATE FUNCTION bloom_untyped_recv(internal)
	RETURNS bloom_untyped LANGUAGE internal STABLE STRICT PARALLEL SAFE
	AS 'textrecv';
COMMENT ON FUNCTION bloom_untyped_recv(internal) IS 'I/O';

CREATE FUNCTION bloom_untyped_send(bloom_untyped)
	RETURNS bytea LANGUAGE internal STABLE STRICT PARALLEL SAFE
	AS 'textsend';
COMMENT ON FUNCTION bloom_untyped_send(bloom_untyped) IS 'I/O';

CREATE TYPE bloom_untyped (
	INPUT = bloom_untyped_in,
	OUTPUT = bloom_untyped_out,
	RECEIVE = bloom_untyped_recv,
	SEND = bloom_untyped_send,
	LIKE = pg_catalog.text,
	CATEGORY = 'S',
	COLLATABLE = true
);
COMMENT ON TYPE bloom_untyped IS 'text that bloom_key was given without a type';

CREATE FUNCTION bloom_key_support(internal)
	RETURNS internal LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_key_support';
COMMENT ON FUNCTION bloom_key_support(internal)
	IS 'planner support for keys with untyped parts';

ALTER FUNCTION bloom_key(VARIADIC "any") SUPPORT bloom_key_support;

DO $$
DECLARE
	parts pg_catalog.text;
BEGIN
	FOREACH parts IN ARRAY ARRAY[
		'VARIADIC bloom_untyped[]',
		'"any", bloom_untyped',
		'bloom_untyped, "any"',
		'"any", "any", bloom_untyped',
		'"any", bloom_untyped, "any"',
		'bloom_untyped, "any", "any"',
		'"any", bloom_untyped, bloom_untyped',
		'bloom_untyped, "any", bloom_untyped',
		'bloom_untyped, bloom_untyped, "any"']
	LOOP
		EXECUTE pg_catalog.format($create$
			CREATE FUNCTION bloom_key(%1$s)
				RETURNS bloomkey LANGUAGE c IMMUTABLE PARALLEL SAFE
				SUPPORT bloom_key_support
				AS 'MODULE_PATHNAME', 'bloomfilter_key';
			COMMENT ON FUNCTION bloom_key(%1$s)
				IS 'the same key, with the untyped parts as text'
			$create$, parts);
	END LOOP;
END
$$;

/*
 * The index
 */

CREATE FUNCTION bloomfilter_handler(internal)
	RETURNS index_am_handler LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_index_handler';
COMMENT ON FUNCTION bloomfilter_handler(internal)
	IS 'index access method handler';

CREATE ACCESS METHOD bloomfilter TYPE INDEX HANDLER bloomfilter_handler;
COMMENT ON ACCESS METHOD bloomfilter IS 'Bloom filter that follows its table';

-- One class takes every type, so that one that is no key gets the usual error.
CREATE OPERATOR CLASS bloom_key_ops
	DEFAULT FOR TYPE anyelement USING bloomfilter AS
	OPERATOR 1 = (smallint, smallint),
	OPERATOR 1 = (smallint, integer),
	OPERATOR 1 = (smallint, bigint),
	OPERATOR 1 = (integer, smallint),
	OPERATOR 1 = (integer, integer),
	OPERATOR 1 = (integer, bigint),
	OPERATOR 1 = (bigint, smallint),
	OPERATOR 1 = (bigint, integer),
	OPERATOR 1 = (bigint, bigint),
	OPERATOR 1 = (numeric, numeric),
	OPERATOR 1 = (real, real),
	OPERATOR 1 = (real, float8),
	OPERATOR 1 = (float8, real),
	OPERATOR 1 = (float8, float8),
	OPERATOR 1 = (text, text),
	OPERATOR 1 = (text, name),
	OPERATOR 1 = (name, text),
	OPERATOR 1 = (name, name),
	OPERATOR 1 = (bpchar, bpchar),
	OPERATOR 1 = (date, date),
	OPERATOR 1 = (date, timestamp),
	OPERATOR 1 = (timestamp, date),
	OPERATOR 1 = (timestamp, timestamp),
	OPERATOR 1 = (timestamptz, timestamptz),
	OPERATOR 1 = (time, time),
	OPERATOR 1 = (interval, interval),
	OPERATOR 1 = (uuid, uuid),
	OPERATOR 1 = (bytea, bytea),
	OPERATOR 1 = (boolean, boolean),
	OPERATOR 1 = (inet, inet),
	OPERATOR 1 = (macaddr, macaddr),
	OPERATOR 1 = (oid, oid),
	OPERATOR 1 = (jsonb, jsonb),
	OPERATOR 1 = (anyarray, anyarray),
	OPERATOR 1 = (record, record),
	OPERATOR 1 = (bloomkey, bloomkey);
COMMENT ON OPERATOR FAMILY bloom_key_ops USING bloomfilter
	IS 'equality of keys';
COMMENT ON OPERATOR CLASS bloom_key_ops USING bloomfilter IS 'equality of keys';

-- Both are restricted, as a worker could not read a temporary table's index.
CREATE FUNCTION bloom_index_contains(index regclass, key anycompatible)
	RETURNS boolean LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 4
	AS 'MODULE_PATHNAME', 'bloomfilter_index_contains';
COMMENT ON FUNCTION bloom_index_contains(regclass, anycompatible)
	IS 'false if no row of the index has the key; true if one probably does';

CREATE FUNCTION bloom_index_filter(index regclass)
	RETURNS bloomfilter LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 10000
	AS 'MODULE_PATHNAME', 'bloomfilter_index_filter';
COMMENT ON FUNCTION bloom_index_filter(regclass)
	IS 'filter of the keys in the index';

/*
 * Ribbon and quotient filters, and shrinking
 */

CREATE FUNCTION ribbon_agg_step(internal, anycompatible)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_ribbon_agg_step';
COMMENT ON FUNCTION ribbon_agg_step(internal, anycompatible)
	IS 'aggregate transition function';

CREATE AGGREGATE ribbon_agg(key anycompatible) (
	SFUNC = ribbon_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = bloom_agg_default_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE ribbon_agg(anycompatible)
	IS 'ribbon filter of the distinct keys, at a rate of 0.01';

CREATE FUNCTION ribbon_agg_step(internal, anycompatible, float8)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_ribbon_agg_step';
COMMENT ON FUNCTION ribbon_agg_step(internal, anycompatible, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE ribbon_agg(key anycompatible, rate float8) (
	SFUNC = ribbon_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE ribbon_agg(anycompatible, float8)
	IS 'ribbon filter of the distinct keys';

CREATE FUNCTION quotient_agg_step(internal, anycompatible)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_quotient_agg_step';
COMMENT ON FUNCTION quotient_agg_step(internal, anycompatible)
	IS 'aggregate transition function';

CREATE AGGREGATE quotient_agg(key anycompatible) (
	SFUNC = quotient_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = counting_bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE quotient_agg(anycompatible)
	IS 'quotient filter sized to the distinct keys, at a rate of 0.01';

CREATE FUNCTION quotient_agg_step(internal, anycompatible, float8)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_quotient_agg_step';
COMMENT ON FUNCTION quotient_agg_step(internal, anycompatible, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE quotient_agg(key anycompatible, rate float8) (
	SFUNC = quotient_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = counting_bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE quotient_agg(anycompatible, float8)
	IS 'quotient filter sized to the distinct keys';

CREATE FUNCTION quotient_agg_step(internal, anycompatible, float8, float8)
	RETURNS internal LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_quotient_agg_step';
COMMENT ON FUNCTION quotient_agg_step(internal, anycompatible, float8, float8)
	IS 'aggregate transition function';

CREATE AGGREGATE quotient_agg(key anycompatible, capacity float8, rate float8) (
	SFUNC = quotient_agg_step, STYPE = internal, SSPACE = 1200,
	FINALFUNC = counting_bloom_agg_final, COMBINEFUNC = bloom_agg_combine,
	SERIALFUNC = bloom_agg_serialize, DESERIALFUNC = bloom_agg_deserialize,
	PARALLEL = SAFE
);
COMMENT ON AGGREGATE quotient_agg(anycompatible, float8, float8)
	IS 'quotient filter of a given capacity';

CREATE FUNCTION quotient_empty(capacity float8, rate float8)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_quotient_empty';
COMMENT ON FUNCTION quotient_empty(float8, float8) IS 'empty quotient filter';

CREATE FUNCTION bloom_shrink(f bloomfilter)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_shrink';
COMMENT ON FUNCTION bloom_shrink(bloomfilter)
	IS 'the filter, as small as its rate allows';

CREATE FUNCTION bloom_shrink(f bloomfilter, rate float8)
	RETURNS bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_shrink';
COMMENT ON FUNCTION bloom_shrink(bloomfilter, float8)
	IS 'the filter, as small as the given rate allows';

CREATE FUNCTION bloom_shrink(f counting_bloomfilter)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_shrink';
COMMENT ON FUNCTION bloom_shrink(counting_bloomfilter)
	IS 'the filter, as small as its rate allows';

CREATE FUNCTION bloom_shrink(f counting_bloomfilter, rate float8)
	RETURNS counting_bloomfilter LANGUAGE c IMMUTABLE PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_shrink';
COMMENT ON FUNCTION bloom_shrink(counting_bloomfilter, float8)
	IS 'the filter, as small as the given rate allows';

/*
 * bloom_info gains a column.  A function's result cannot be altered, and views
 * may depend on it, so the old one stays under another name.
 */

ALTER FUNCTION bloom_info(bloomfilter) RENAME TO bloom_info_1_0;
COMMENT ON FUNCTION bloom_info_1_0(bloomfilter)
	IS 'bloom_info without the column kind, for views made before 1.1.0';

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
	OUT false_positive_rate float8,
	OUT kind text)
	RETURNS record LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_info';
COMMENT ON FUNCTION bloom_info(bloomfilter) IS 'shape and estimates';

ALTER FUNCTION bloom_info(counting_bloomfilter) RENAME TO bloom_info_1_0;
COMMENT ON FUNCTION bloom_info_1_0(counting_bloomfilter)
	IS 'bloom_info without the column kind, for views made before 1.1.0';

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
	OUT false_positive_rate float8,
	OUT kind text)
	RETURNS record LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_info';
COMMENT ON FUNCTION bloom_info(counting_bloomfilter) IS 'shape and estimates';
