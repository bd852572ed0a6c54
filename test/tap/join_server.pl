# Join filters with what only some servers have, or only a server of our own
# can be set up for.
use strict;
use warnings;

use JoinServer;
use Test::More;

my $node = JoinServer::start('server');
my $join = 'SELECT count(*) FROM fact JOIN dim USING (k)';

sub sql { my ($sql) = @_; return $node->safe_psql('postgres', $sql); }
sub compare { my ($query) = @_; return "SELECT * FROM compare(\$\$$query\$\$);"; }

sql(<<'SQL');
CREATE TABLE fact AS SELECT id, id % 500 AS k FROM generate_series(1, 5000) id;
CREATE TABLE dim AS SELECT generate_series(0, 475, 25) AS k;
ANALYZE fact, dim;
SQL

my $version = sql('SHOW server_version_num');
my $by_hand = compare('SELECT count(*) FROM fact WHERE k <@ (SELECT bloom_agg(k, 1e-9) FROM dim)');

is(sql(compare($join)), '(200)|fact', 'a database without the extension');
is( sql(compare($join) . "CREATE EXTENSION bloomfilter; $by_hand DROP EXTENSION bloomfilter;"
		  . compare($join) . "CREATE EXTENSION bloomfilter; $by_hand"),
	join("\n", ('(200)|fact') x 4),
	'the extension is created, dropped and created again in one session');

is( sql(<<"SQL"), '(5000)|none', q{a user's operator of the same name is left alone});
CREATE FUNCTION bloom_contained(int, bloomfilter) RETURNS bool LANGUAGE plpgsql IMMUTABLE STRICT
AS 'BEGIN RETURN true; END';
CREATE OPERATOR <@ (FUNCTION = bloom_contained, LEFTARG = int, RIGHTARG = bloomfilter);
$by_hand
DROP OPERATOR <@ (int, bloomfilter);
SQL

SKIP:
{
	skip 'the server has no ICU', 6 if !JoinServer::has_icu($node);
	sql(<<'SQL');
CREATE COLLATION caseless (provider = icu, locale = '@colStrength=secondary', deterministic = false);
CREATE TABLE words AS SELECT chr(65 + id / 2500 % 2 * 32) || k AS w FROM fact;
CREATE TABLE caseless_words AS SELECT w COLLATE caseless FROM words;
CREATE TABLE wanted AS SELECT 'A' || k AS w FROM dim;
ANALYZE words, caseless_words, wanted;
SQL
	is(sql(compare('SELECT count(*) FROM caseless_words p JOIN wanted USING (w)')),
		'(200)|p', 'a case-insensitive column');
	is(sql(compare('SELECT count(*) FROM words p JOIN wanted b ON p.w = b.w COLLATE caseless')),
		'(200)|p', 'a case-insensitive join of case-sensitive columns');
	is(sql(compare('SELECT count(*) FROM caseless_words p JOIN wanted b ON p.w = b.w COLLATE "C"')),
		'(100)|p', 'a case-sensitive join of a case-insensitive column');
	is( sql(compare(<<'SQL')), '(20,200)|none', 'a case-sensitive join does not split a case-insensitive group');
SELECT count(*), sum(n) FROM (SELECT w, count(*) AS n FROM caseless_words GROUP BY w) p
JOIN wanted b ON p.w = b.w COLLATE "C"
SQL
	is( sql(q{CREATE TABLE tagged AS SELECT w, w AS prefix, '{}'::jsonb AS tags FROM caseless_words;}
			  . compare(q{SELECT count(*) FROM tagged LEFT JOIN wanted USING (w) WHERE tags ? 'a' AND tagged.w ^@ prefix})),
		'(0)|none', 'a search that such a collation refuses is not made for rows that the query excludes');
	like(sql(compare('SELECT * FROM caseless_words WHERE w <@ (SELECT bloom_agg(w) FROM wanted)')),
		qr/^ERROR: .*collation/, q{the batch scan raises the operator's error for such a column});
}

SKIP:
{
	skip 'the server has no MERGE', 2 if $version < 150000;

	my $merge = 'MERGE INTO fact f USING (TABLE dim UNION ALL VALUES (999)) d ON f.k = d.k'
	  . ' WHEN MATCHED THEN UPDATE SET id = 0 WHEN NOT MATCHED THEN INSERT VALUES (0, d.k)';

	is(sql("SELECT filtered_scans('$merge')"), 'f', 'MERGE filters its target');
	is(sql("BEGIN; $merge; SELECT count(*), count(*) FILTER (WHERE id = 0) FROM fact; ROLLBACK"),
		'5001|201', 'MERGE updates and inserts');
}

SKIP:
{
	my $jit = 'SET jit = on; SET jit_above_cost = 0; SET jit_inline_above_cost = 0; SET jit_optimize_above_cost = 0;';

	skip 'the server has no JIT', 7 if sql("$jit SELECT pg_jit_available()") ne 't';
	like(sql("$jit EXPLAIN (ANALYZE) $join"), qr/Rows Removed by Bloom Filter.*JIT:/s, 'a filtered join is compiled');
	is(sql("$jit SELECT count(*), sum(id), max(f.ctid) > '(0,0)' FROM fact f JOIN dim USING (k) WHERE id > 25"),
		'199|502475|t', 'inlined and optimized, it gives the same rows');

	# The scan of "fact" is most of these plans' cost, and the planner expects
	# few rows to match.
	sql('CREATE TABLE every AS SELECT generate_series(0, 499) AS k; ANALYZE every');
	my $borderline = 'SET jit = on; SET jit_above_cost = 60;';
	my $few = 'SELECT sum(id * 2) FROM fact JOIN dim d USING (k) WHERE d.k + 0 = d.k';
	my $all = $few =~ s/dim/every/r;

	like(sql("$borderline SET bloomfilter.enable_join_filters = off; EXPLAIN (ANALYZE) $few"),
		qr/JIT:/, 'the stock server compiles the query');
	unlike(sql("$borderline EXPLAIN (ANALYZE) $few"), qr/JIT:/, 'it is not compiled if a filter removes most rows');
	like(sql("$borderline EXPLAIN (ANALYZE) $all"), qr/Bloom Key.*JIT:\s+Functions: [1-9]/s, 'it is if none does');
	is(sql("$borderline $all"), 25005000, 'compiled in mid-run, it gives the same rows');
	is(sql("$borderline SET jit_above_cost = 40; CALL go_parallel(); $all"), 25005000, 'and so it does in workers');
}

# Byte 0x81 has no equivalent in UTF-8, in which text keys are hashed.
sql(q{CREATE DATABASE western ENCODING 'WIN1252' TEMPLATE template0});
is( $node->safe_psql('western', <<'SQL'), 1, 'text that cannot be a key is no error where the query excludes it');
CREATE EXTENSION bloomfilter;
CREATE TABLE words AS
SELECT id, CASE id WHEN 5 THEN convert_from('\x81', 'WIN1252') ELSE id::text END AS w
FROM generate_series(1, 100) id;
SELECT count(*) FROM words WHERE id <> 5 AND w <@ bloom_add(bloom_empty(1e-9), '7'::text);
SQL

is( $node->safe_psql('western', <<'SQL'), "1\n0", 'nor where a LIMIT stops short of it, or the filter is NULL');
SELECT w FROM words WHERE w <@ bloom_add(bloom_empty(1e-9), '3'::text) LIMIT 1 \gset
SELECT count(*) FROM (SELECT :w) found;
SELECT count(*) FROM words WHERE w <@ (SELECT bloom_empty() WHERE false);
SQL

is( $node->safe_psql('western', <<'SQL'), 100, 'nor inside jsonb, where an index takes it');
CREATE TABLE documents AS SELECT to_jsonb(w) AS j FROM words;
CREATE INDEX ON documents USING bloomfilter (j);
INSERT INTO documents SELECT to_jsonb(w) FROM words WHERE id = 5;
SELECT count(DISTINCT j) FROM documents;
SQL

SKIP:
{
	skip 'a cursor without SCROLL cannot be rewound', 1 if $version >= 150000;

	# The join has several batches, so it builds again, and the aggregate replays.
	is( sql(<<'SQL'), "250\n250", 'a rewound join does not replay rows that its old keys chose');
CREATE TABLE padded AS SELECT k, k % 2 AS g, repeat('x', 600) AS pad FROM generate_series(0, 499) k;
ANALYZE padded;
SET enable_sort = off; SET work_mem = '64kB'; SET join_test.g = 0;
BEGIN;
DECLARE c CURSOR FOR SELECT count(pad) FROM (SELECT k FROM fact GROUP BY k) s JOIN padded p USING (k)
WHERE p.k * 0 = 0 AND g + 0 = current_setting('join_test.g')::int;
FETCH ALL c;
SET LOCAL join_test.g = 1;
FETCH FIRST c;
SQL
}

SKIP:
{
	skip 'EXPLAIN does not mark disabled nodes', 1 if $version < 180000;

	is( sql(<<"SQL"), 'dim fact', 'only the scans are marked as disabled');
SET enable_seqscan = off;
SELECT string_agg(coalesce(n ->> 'Alias', n ->> 'Node Type'), ' ' ORDER BY n ->> 'Alias')
FROM nodes('$join') n WHERE (n -> 'Disabled')::bool;
SQL
}

# A table of more than a quarter of shared_buffers is scanned from where the
# last scan of it stopped.
$node->append_conf('postgresql.conf', 'shared_buffers = 1MB');
$node->restart;
sql('CREATE TABLE long AS SELECT id, id % 500 AS k FROM generate_series(1, 50000) id; ANALYZE long');
is( sql(<<'SQL'), "t\n2000|50025000", 'a synchronized scan starts in the middle and wraps around');
SELECT id AS stopped_at FROM long OFFSET 30000 LIMIT 1 \gset
SELECT id > 10000 FROM long JOIN dim USING (k) LIMIT 1;
SELECT count(*), sum(id) FROM long JOIN dim USING (k);
SQL

# A filtered scan prunes update chains as a plain one does.
is( sql(<<'SQL'), "40\nt", 'a filtered scan frees the space of dead rows');
CREATE EXTENSION pageinspect;
CREATE TABLE hot WITH (fillfactor = 50) AS SELECT * FROM fact WHERE id <= 1000;
ANALYZE hot;
UPDATE hot SET id = -id;
SELECT upper - lower AS before FROM page_header(get_raw_page('hot', 0)) \gset
SELECT count(*) FROM hot JOIN dim USING (k);
SELECT upper - lower > :before FROM page_header(get_raw_page('hot', 0));
SQL

$node->stop;
done_testing();
