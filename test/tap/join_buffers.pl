# How a page scan gets its pages: by a guess at the buffer if they are cached,
# and otherwise as the server's own scan would.
use strict;
use warnings;

use JoinServer;
use Test::More;

my $node = JoinServer::start('buffers', 'shared_buffers = 64MB');
my $join = 'SELECT count(*), sum(id) FROM fact JOIN dim USING (k)';
my $answer = '4000|200050000';

sub sql { my ($sql) = @_; return $node->safe_psql('postgres', $sql); }

sql(<<'SQL');
CREATE EXTENSION bloomfilter;
CREATE EXTENSION pg_buffercache;
CREATE EXTENSION pg_prewarm;
CREATE TABLE fact AS SELECT id, id % 500 AS k, repeat('x', 40) AS pad FROM generate_series(1, 100000) id;
CREATE TABLE dim AS SELECT generate_series(0, 475, 25) AS k;
VACUUM (FREEZE, ANALYZE) fact, dim;
SQL
my $version = sql('SHOW server_version_num');
my $pages = sql(q{SELECT relpages FROM pg_class WHERE relname = 'fact'});

# Empties the cache, and then reads these blocks of "fact" twice, in this order.
sub cache_only
{
	my ($blocks) = @_;

	$node->restart;
	sql("SELECT pg_prewarm('fact', first_block => b, last_block => b) FROM ($blocks) s (b)") for 1, 2;
	return;
}

# A pin by a guess does not count as a use, where a look-up makes a third.
sub pages_guessed
{
	return sql(<<'SQL');
SELECT count(*) FROM pg_buffercache
WHERE relfilenode = pg_relation_filenode('fact') AND relforknumber = 0 AND usagecount = 2
SQL
}

my %orders = ('in order' => 'b', 'in reverse' => '-b', scattered => 'hashint4(b)');

for my $order (sort keys %orders)
{
	cache_only("SELECT b FROM generate_series(0, $pages - 1) b ORDER BY $orders{$order}");
	is(sql($join), $answer, "cached $order: the rows");
	is(pages_guessed(), $pages - 1, "cached $order: every page but the first is guessed");
}

cache_only("SELECT generate_series(300, $pages - 1)");
is(sql($join), $answer, 'a cold start: the rows');
cmp_ok(pages_guessed(), '>', $pages - 600, 'a cold start: guessing takes over where the cached pages begin');

cache_only("SELECT b FROM generate_series(0, $pages - 1) b WHERE b % 7 < 3 OR b / 200 % 2 = 1");
is(sql($join), $answer, 'cached in patches: the rows');
cache_only("SELECT b FROM generate_series(0, $pages - 1) b WHERE b % 7 < 3 OR b / 200 % 2 = 1");
is(sql("CALL go_parallel(); $join"), $answer, 'cached in patches: the rows in parallel');

# Going back gives up the pages that were being read ahead.
$node->restart;
is( sql(<<'SQL'), join("\n", 30000, 10000, 30000, 50000, 90000, 50000), 'a cursor scrolls over cold pages');
BEGIN;
DECLARE c SCROLL CURSOR FOR
SELECT id FROM fact WHERE id <@ bloom_add_all(bloom_empty(1e-9), ARRAY[10000, 30000, 50000, 90000]);
FETCH ABSOLUTE 2 FROM c;
FETCH PRIOR FROM c;
FETCH ALL FROM c;
FETCH RELATIVE -2 FROM c;
SQL

$node->restart;
is(sql('SELECT sum((SELECT id FROM fact JOIN dim USING (k) WHERE id > x LIMIT 1)) FROM generate_series(10000, 50000, 20000) x'),
	90075, 'a scan restarts in the middle of cold pages');

# How much a column of pg_stat_io grows while the join runs.
sub io_growth
{
	my ($column) = @_;
	my $total = "SELECT pg_stat_force_next_flush() \\gset\nSELECT sum($column) AS total FROM pg_stat_io"
	  . " WHERE backend_type = 'client backend' AND object = 'relation'";

	return sql("EXPLAIN $join \\g /dev/null\n$total \\gset first_\n$total \\gset before_\n$join \\gset\n"
		  . "$total \\gset\nSELECT :total - :before_total");
}

SKIP:
{
	skip 'the server has no pg_stat_io', 1 if $version < 160000;
	cache_only("SELECT generate_series(0, $pages - 1)");
	cmp_ok(io_growth('hits'), '>=', $pages, 'pg_stat_io counts the pages that were guessed');
}

SKIP:
{
	skip 'pg_stat_io does not count a combined read as one', 1 if $version < 180000;
	$node->restart;
	cmp_ok(io_growth('reads'), '<', $pages / 8, 'cold pages are read many at a time');
}

$node->stop;
done_testing();
