# Filters between a coordinator and two shards, of which one is in LATIN1.
use strict;
use warnings;

use JSON::PP;
use List::Util qw(sum);
use PostgreSQL::Test::Utils;
use Test::More;
use TestServer qw(start_server create_database);

my $ROWS_PER_SHARD = 50_000;
my $coordinator = start_server('coordinator');
my @shards;

sub query
{
	return $coordinator->safe_psql('postgres', shift);
}

sub sales_between
{
	my ($first, $last) = @_;

	return <<"SQL";
SELECT id, id % 10000 AS customer_id, U&'caf\\00E9 ' || id % 10000 AS name, id % 7 AS region
FROM generate_series($first, $last) id
SQL
}

query(<<"SQL");
CREATE EXTENSION postgres_fdw;
CREATE TABLE local_sales AS ${\ sales_between(1, 2 * $ROWS_PER_SHARD)};
CREATE TABLE sales (LIKE local_sales) PARTITION BY RANGE (id);
CREATE TABLE vips AS SELECT customer_id, name, region FROM local_sales WHERE id <= 10000 AND id % 100 = 0;
CREATE TABLE stored AS SELECT bloom_agg(customer_id, 1e5, 0.01) AS f FROM vips;
SQL

for my $number (1, 2)
{
	my $last = $number * $ROWS_PER_SHARD;
	my $first = $last - $ROWS_PER_SHARD + 1;
	my $shard = start_server(
		"shard$number",
		q{session_preload_libraries = 'bloomfilter, auto_explain'},
		'auto_explain.log_min_duration = 0',
		'auto_explain.log_analyze = on',
		'auto_explain.log_timing = off');

	create_database($shard, 'shard', $number == 1 ? 'UTF8' : 'LATIN1');
	$shard->safe_psql('shard',
		'CREATE TABLE sales AS ' . sales_between($first, $last) . '; ANALYZE sales');
	query(<<"SQL");
CREATE SERVER shard$number FOREIGN DATA WRAPPER postgres_fdw
OPTIONS (host '${\ $shard->host}', port '${\ $shard->port}', dbname 'shard',
         extensions 'bloomfilter', async_capable 'true');
CREATE USER MAPPING FOR CURRENT_USER SERVER shard$number;
CREATE FOREIGN TABLE sales_$number PARTITION OF sales FOR VALUES FROM ($first) TO ($last + 1)
SERVER shard$number OPTIONS (table_name 'sales');
SQL
	push @shards, $shard;
}
query('ANALYZE sales, local_sales, vips');

sub foreign_scans_in
{
	my ($plan) = @_;

	return $plan if $plan->{'Node Type'} eq 'Foreign Scan';
	return map { foreign_scans_in($_) } @{ $plan->{Plans} // [] };
}

# Runs a statement and rolls it back.  Returns its foreign scans, and what each
# shard logged meanwhile.
sub observe
{
	my ($statement) = @_;
	my @offsets = map { -s $_->logfile } @shards;
	my $json = query("BEGIN; EXPLAIN (ANALYZE, VERBOSE, FORMAT JSON) $statement; ROLLBACK");

	return [ foreign_scans_in(decode_json($json)->[0]{Plan}) ],
	  [ map { slurp_file($_->logfile, shift @offsets) } @shards ];
}

sub rows_fetched
{
	my ($scans) = @_;

	return sum map {
		$_->{'Actual Loops'} * ($_->{'Actual Rows'} + ($_->{'Rows Removed by Filter'} // 0))
	} @$scans;
}

sub used_batch_scans
{
	my ($logs, $name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	like(
		$logs->[$_],
		qr/Custom Scan \(BloomScan\) on sales.*Rows Removed by Bloom Filter: 4\d{4}$/ms,
		"$name: the batch scan drops the rows on shard " . ($_ + 1)) for 0, 1;
	return;
}

# Filtering on the shards

my $by_id = 's.customer_id <@ (SELECT bloom_agg(customer_id) FROM vips)';
my @joins = (
	[ 'a number', 'customer_id', $by_id ],
	[ 'text', 'name', 's.name <@ (SELECT bloom_agg(name) FROM vips)' ],
	[
		'two columns', 'name, region',
		'bloom_key(s.name, s.region) <@ (SELECT bloom_agg(bloom_key(name, region)) FROM vips)'
	],
	[ 'a stored filter', 'customer_id', '(SELECT f FROM stored) @> s.customer_id' ],
	[ 'a ribbon', 'customer_id', 's.customer_id <@ (SELECT ribbon_agg(customer_id) FROM vips)' ],
	[
		'a counting filter', 'customer_id',
		's.customer_id <@ (SELECT counting_bloom_agg(customer_id) FROM vips)'
	]);

for my $join (@joins)
{
	my ($name, $columns, $condition) = @$join;
	my $select = 'SELECT count(*), sum(s.id) FROM';
	my $filtered = "$select sales s JOIN vips USING ($columns) WHERE $condition";
	my $passing = query("SELECT count(*) FROM local_sales s WHERE $condition");
	my ($scans, $logs) = observe($filtered);

	is(query($filtered), query("$select local_sales s JOIN vips USING ($columns)"),
		"$name: the rows of the plain join");
	is(rows_fetched($scans), $passing, "$name: only the rows that pass are fetched");
	cmp_ok($passing, '<', 0.03 * 2 * $ROWS_PER_SHARD, "$name: and those are few");
	is(scalar(grep { $_->{'Async Capable'} } @$scans), 2, "$name: both scans are asynchronous");
	used_batch_scans($logs, $name);
}

is( query(<<'SQL'), "10\n20\n0", 'a prepared statement sends each new filter');
SET plan_cache_mode = force_generic_plan;
PREPARE matching (bloomfilter) AS SELECT count(*) FROM sales WHERE customer_id <@ $1;
EXECUTE matching (bloom_add(bloom_empty(1e-9), 1));
EXECUTE matching (bloom_add_all(bloom_empty(1e-9), ARRAY[2, 3]));
EXECUTE matching (NULL);
SQL

my $per_region = <<'SQL';
SELECT r, (SELECT sum(id) FROM TABLE_NAME
           WHERE customer_id <@ (SELECT bloom_agg(customer_id) FROM vips WHERE region = r))
FROM generate_series(0, 7) r
SQL
is( query($per_region =~ s/TABLE_NAME/sales/r),
	query($per_region =~ s/TABLE_NAME/local_sales/r),
	'a rescan sends the new filter');

my (undef, undef, $error) =
  $coordinator->psql('postgres', 'SELECT * FROM sales WHERE name <@ (SELECT f FROM stored)');
like($error, qr/holds number keys, not text keys/, "a shard's error reaches the client");

# Building on the shards

my $merged = <<'SQL';
SELECT bloom_union_agg(f) FROM (SELECT AGGREGATE FROM sales_1 UNION ALL SELECT AGGREGATE FROM sales_2) parts (f)
SQL
for my $aggregate (
	'bloom_agg(id, 1e5, 0.01)',
	'bloom_agg(bloom_key(name, region), 1e5, 0.01)',
	'counting_bloom_agg(name, 1e4, 0.01)',
	'quotient_agg(name, 1e4, 0.01)')
{
	my $statement = $merged =~ s/AGGREGATE/$aggregate/gr;
	my ($scans) = observe($statement);

	is(query("SELECT ($statement) = (SELECT $aggregate FROM local_sales)"),
		't', "$aggregate: the parts merge to the bytes of a local build");
	is(rows_fetched($scans), 2, "$aggregate: one row comes from each shard");
}

# Without the extensions option

{
	my $statement = "SELECT id FROM sales_1 s WHERE $by_id";
	my $shipped = query($statement);

	query('ALTER SERVER shard1 OPTIONS (DROP extensions)');
	my ($scans) = observe($statement);
	is(rows_fetched($scans), $ROWS_PER_SHARD, 'without the extensions option every row is fetched');
	is(query($statement), $shipped, 'and the result is the same');
	query(q{ALTER SERVER shard1 OPTIONS (ADD extensions 'bloomfilter')});
}

# Deleting

{
	my ($scans, $logs) = observe("DELETE FROM sales s WHERE $by_id");

	is(scalar(grep { $_->{'Remote SQL'} =~ /^DELETE .*<\@/ } @$scans),
		2, 'DELETE runs on the shards');
	used_batch_scans($logs, 'DELETE');
	is( query("BEGIN; DELETE FROM sales s WHERE $by_id; SELECT count(*), sum(id) FROM sales; ROLLBACK"),
		query("SELECT count(*), sum(id) FROM local_sales s WHERE NOT $by_id"),
		'DELETE removes the rows that pass');
}

sub orphans_after_run
{
	my ($run) = @_;

	return query(<<"SQL");
DELETE FROM sales
WHERE NOT bloom_key(customer_id, $run) <@ (SELECT bloom_agg(bloom_key(id, $run)) FROM generate_series(0, 4999) id);
SELECT count(*) FROM sales WHERE customer_id >= 5000;
SQL
}

my $spared = orphans_after_run(1);
ok($spared > 0 && $spared < 0.015 * $ROWS_PER_SHARD, 'a run spares about 1% of the orphans');
is(orphans_after_run(1), $spared, 'the same salt spares the same ones');
cmp_ok(orphans_after_run(2), '<', $spared / 10, 'another salt spares others');
is(query('SELECT count(*) FROM sales WHERE customer_id < 5000'),
	$ROWS_PER_SHARD, 'no row that has a customer is deleted');

done_testing();
