# Unchanged joins send their filters to the shards of a foreign table.
use strict;
use warnings;

use JoinServer;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = JoinServer::start('join_shards', <<'CONF');
bloomfilter.min_probe_rows = 2000
bloomfilter.enable_key_scans = on
CONF

sub sql { my ($sql) = @_; return $node->safe_psql('postgres', $sql); }

JoinServer::add_loopback($node);
sql(<<'SQL');
CREATE TABLE rows AS
SELECT id, id % 5000 AS k, 'näme ' || id % 5000 AS name, date '2000-01-01' + id % 5000 AS day,
	   id % 5000 / 4.0 AS price, id % 2 = 0 AS is_even
FROM generate_series(1, 30000) id;
CREATE TABLE dim AS SELECT id, k, name, day, price, k % 100 AS g FROM rows WHERE id <= 5000;
CREATE FOREIGN TABLE far (id int, k int, name text, day date, price numeric)
	SERVER loopback OPTIONS (table_name 'rows');

CREATE VIEW second_third AS SELECT * FROM rows WHERE id BETWEEN 10001 AND 20000;
CREATE VIEW last_third AS SELECT * FROM rows WHERE id > 20000;
CREATE TABLE sharded (id int, k int) PARTITION BY RANGE (id);
CREATE TABLE near PARTITION OF sharded FOR VALUES FROM (1) TO (10001);
CREATE FOREIGN TABLE shard_1 PARTITION OF sharded FOR VALUES FROM (10001) TO (20001)
	SERVER loopback OPTIONS (table_name 'second_third');
CREATE FOREIGN TABLE shard_2 PARTITION OF sharded FOR VALUES FROM (20001) TO (30001)
	SERVER loopback OPTIONS (table_name 'last_third');
INSERT INTO near SELECT id, k FROM rows WHERE id <= 10000;
ANALYZE rows, dim, far, sharded;

CREATE FUNCTION fetched(query text) RETURNS int8 LANGUAGE sql AS $$
	SELECT sum(((n -> 'Actual Rows')::numeric + coalesce((n -> 'Rows Removed by Filter')::numeric, 0))
			   * (n -> 'Actual Loops')::numeric)
	FROM nodes(query) n WHERE n ->> 'Node Type' = 'Foreign Scan'
$$;
SQL

# Checks that the rows are stock's, and that about so many were fetched.
sub fetches
{
	my ($expected, $name, $query, $setup) = @_;
	my $fetched = sql(
		"BEGIN; ${\ ($setup // '') }; SELECT fetched(\$\$$query\$\$) FROM compare(\$\$$query\$\$)"
		  . " WHERE answer NOT LIKE 'ERROR%'; ROLLBACK");

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	ok($fetched ne '' && $fetched >= $expected && $fetched <= $expected * 1.3, "$name: $fetched rows are fetched");
	return;
}

sub decision
{
	my ($query, $setup) = @_;
	my (undef, undef, $notices) = $node->psql('postgres',
		"BEGIN; ${\ ($setup // '') }; SET bloomfilter.explain_decisions = on; EXPLAIN $query; ROLLBACK");

	return $notices;
}

sub select_by { my ($key, $table) = @_; return "SELECT count(*), sum(f.id) FROM ${\ ($table // 'far') } f JOIN dim d USING ($key) WHERE g = 7"; }

my $join = select_by('k');
my $unknown = q{CREATE FOREIGN TABLE unknown (k int) SERVER loopback OPTIONS (table_name 'rows')};

fetches(300, "by $_", select_by($_)) for 'k', 'name', 'day', 'price', 'name, k, day';
fetches(200, 'two shards and a local partition', select_by('k', 'sharded'));
is(sql("SELECT filtered_scans(\$\$${\ select_by('k', 'sharded') }\$\$)"), 'f_1', 'that partition has its own filter');
like(sql('EXPLAIN ' . select_by('k', 'sharded')), qr/Async Foreign Scan.*Async Foreign Scan/s, 'the shards stay asynchronous');
fetches(300, 'a merge join', $join, q{CALL join_by('mergejoin')});
fetches(300, 'a nested loop over stored rows', $join, q{CALL join_by('nestloop')});
fetches(300, 'a nested loop that looks the keys up', $join,
	q{CALL join_by('nestloop'); CREATE UNIQUE INDEX ON dim (k); SET enable_material = off; SET bloomfilter.enable_gates = on});
fetches(300, 'a small table, to one that was never analyzed', 'SELECT count(*) FROM unknown JOIN few USING (k)',
	"$unknown; CREATE TABLE few AS SELECT k FROM dim WHERE g = 7; ANALYZE few");
fetches(300, 'the side that is made up with NULLs', 'SELECT count(*) FROM dim d LEFT JOIN far f USING (k) WHERE g = 7');
fetches(300, 'a semi join', 'SELECT count(*) FROM far WHERE k IN (SELECT k FROM dim WHERE g = 7)');
fetches(150, 'a remote condition', "$join AND f.id <= 15000");
fetches(150, 'two filters', 'SELECT count(*) FROM far f JOIN dim a USING (k) JOIN dim b ON b.name = f.name'
	  . ' WHERE a.g = 7 AND b.id <= 2500');
fetches(0, 'no key at all', "$join AND d.id < d.k");
fetches(300, 'an update of the local table', 'UPDATE dim d SET g = 0 FROM far f WHERE f.k = d.k AND g = 7 RETURNING d.k');
is(sql("SELECT count(*) FROM nodes(\$\$$join\$\$) n, LATERAL (SELECT replace(n ->> 'Remote SQL', '\$1', quote_literal(bloom_agg(k))) FROM dim WHERE g = 7) r (sql),"
	  . " filters(r.sql) WHERE n ? 'Remote SQL' AND removed > 25000"), 1, 'the shard tests a page at a time');
like(decision($join), qr/f is filtered by a key scan that is sent to its shards/, 'the decision is explained');
like(sql("EXPLAIN (ANALYZE) $join"), qr/Custom Scan \(BloomSend\).*Bloom Key Scan: d\s+Keys Read: 50\s+Filter Size: 1 kB/s,
	'EXPLAIN shows the filter');

# A shard that was to sort its rows still does.
my $sorted = 'SELECT string_agg(f.id::text, chr(32)) FROM (SELECT * FROM far ORDER BY id DESC OFFSET 0) f JOIN dim d USING (k) WHERE g = 7';

like(sql("EXPLAIN (VERBOSE) $sorted"), qr/Remote SQL: WITH r .* ORDER BY id/, 'a shard sorts');
fetches(300, 'a remote sort', $sorted);

# The declared type need not be the remote one.
sql(<<'SQL');
CREATE DOMAIN wide AS int8;
CREATE VIEW unlike AS
SELECT id, k::wide, k AS name, day::timestamp, price::float4 / 3 AS price, is_even, price / 3 AS third,
	   k::char(8) AS padded
FROM rows;
CREATE FOREIGN TABLE declared (id int, k int2, name text, day timestamptz, price numeric, is_even text, third numeric(9, 2),
							   padded text)
	SERVER loopback OPTIONS (table_name 'unlike');
CREATE TABLE notes AS SELECT id, k::text, true AS is_number FROM rows UNION ALL SELECT 0, 'none', false;
CREATE TABLE kinds AS SELECT true AS is_number;
CREATE VIEW some_digits AS SELECT id, k FROM notes JOIN kinds USING (is_number);
CREATE TABLE seen AS SELECT *, id % 100 AS g FROM declared WHERE id <= 5000;
ANALYZE declared, seen;
SQL
for my $case ([ k => 300 ], [ name => 30000 ], [ padded => 300 ], [ third => 300 ], [ day => 30000 ], [ price => 30000 ])
{
	my ($column, $rows) = @$case;

	fetches($rows, "\"$column\" of another type", select_by($column, 'declared') =~ s/dim/seen/r);
}
fetches(30000, 'text as an integer', select_by('k', 'digits'),
	q{CREATE FOREIGN TABLE digits (id int, k int) SERVER loopback OPTIONS (table_name 'some_digits'); ANALYZE digits});
fetches(30000, 'a boolean as text', 'SELECT count(*) FROM declared JOIN seen d USING (is_even) WHERE d.id = 2');

# A cached plan reads the keys anew, and obeys the switch.
my $prepare = "PREPARE cached AS $join; SELECT FROM fetched('EXECUTE cached') OFFSET 1";

is(sql("BEGIN; $prepare; UPDATE dim SET g = 7 WHERE k = 0; EXECUTE cached") =~ s/\|.*//r, 306, 'a cached plan sends new keys');
is(sql("$prepare; SET bloomfilter.enable_join_filters = off; SELECT fetched('EXECUTE cached')"),
	30000, 'and none once filters are off');
fetches(30000, 'more keys than work_mem allows', 'SELECT count(*) FROM far JOIN rows d USING (id) WHERE d.k < 1000',
	q{SET work_mem = '64kB'});
fetches(6000, 'but fewer', 'SELECT count(*) FROM far JOIN rows d USING (id) WHERE d.k < 1000');

# A row that is updated meanwhile is checked again, and only then needs the shard.
{
	sql('CREATE TABLE counter AS SELECT 0 AS n');

	my $update = "UPDATE counter SET n = CASE n WHEN 0 THEN 0 ELSE (SELECT count(*) FROM (${\ ($join =~ s/count.*id\)/1/r) }) s) END";
	my ($first, $second) = map { $node->background_psql('postgres') } 1, 2;

	like(sql("EXPLAIN $update"), qr/BloomSend/, 'a sub-select has a filter');
	$first->query_safe('BEGIN; UPDATE counter SET n = 1');
	$second->query_until(qr/started/, "\\echo started\n$update;\n");
	$node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM pg_locks WHERE NOT granted');
	$first->query_safe('COMMIT');
	is($second->query_safe('TABLE counter'), 300, 'and is right under EvalPlanQual');
	$_->quit for $first, $second;
}

# No filter is sent in these cases.
for my $case (
	[ '"extensions" option does not name bloomfilter', $join, 'ALTER SERVER loopback OPTIONS (DROP extensions)' ],
	[ 'the extension is not installed in this database', $join, 'DROP EXTENSION bloomfilter' ],
	[ 'sending the filter would cost more than it saves', 'SELECT count(*) FROM far JOIN dim USING (k)' ],
	[ 'never analyzed counts as small', 'SELECT count(*) FROM unknown JOIN rows USING (k)', $unknown ],
	[ 'sent again for each loop', "SELECT * FROM generate_series(1, 2) n, LATERAL ($join AND d.id > n) s" ],
	[ 'it locks the remote rows', 'SELECT f.id FROM far f JOIN dim d USING (k) WHERE g = 7 FOR SHARE OF f' ],
	[ 'not a column that a shard can test', 'SELECT count(*) FROM far f JOIN dim d ON d.k = f.k % 5000 WHERE g = 7' ],
	[ 'cannot be read from a table', 'SELECT count(*) FROM far JOIN (VALUES (1), (2)) v (k) USING (k)' ],
	[ 'could make the plan read further', "$join AND 10 / f.id < 1" ],
	[ 'hidden by a security barrier', select_by('k', 'barred'),
		'CREATE VIEW barred WITH (security_barrier) AS SELECT * FROM far WHERE id > 5' ],
	[ 'enable_key_scans is off', $join, 'SET bloomfilter.enable_key_scans = off' ])
{
	my ($reason, $query, $setup) = @$case;

	like(decision($query, $setup), qr/\Q$reason/, "no filter, as ... $reason");
}
fetches(30000, 'without the option', $join, 'ALTER SERVER loopback OPTIONS (DROP extensions)');
like(decision(select_by('k', 'sharded'), 'ALTER SERVER loopback OPTIONS (DROP extensions)'),
	qr/f is filtered by the hash table's keys, but a foreign table is not, as its foreign server/,
	'shards that are left out beside a local partition');

$node->stop;
done_testing();
