# Within one snapshot, queries give the same rows with filters as without, while
# other sessions update, vacuum and alter the tables.  They run serially and in
# parallel, on the primary and on a standby, with too few buffers for the table.
#
# The seed decides the work, though not its timing.  For a longer run:
#
#   JOIN_SEED=7 JOIN_ROUNDS=100 scripts/test tap/join_concurrent
use strict;
use warnings;

use IPC::Run;
use JoinServer;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $seed = $ENV{JOIN_SEED} // 1;
my $rounds = $ENV{JOIN_ROUNDS} // 6;
my $ROWS = 20000;

my $primary = JoinServer::start('primary', <<'CONF');
wal_level = replica
max_wal_senders = 5
max_connections = 20
shared_buffers = 2MB
hot_standby_feedback = on
max_standby_streaming_delay = -1
CONF

$primary->safe_psql('postgres', <<"SQL");
CREATE EXTENSION bloomfilter;
CREATE TABLE dim AS
SELECT i AS id, i % 20 AS g, md5(i::text) AS t, md5(i::text)::uuid AS u, i * 1000003::int8 AS b
FROM generate_series(0, 499) i;
CREATE TABLE fact (id int PRIMARY KEY, pad text, k int, t text, u uuid, b int8, v int) WITH (fillfactor = 85);
INSERT INTO fact SELECT i, nullif(repeat('x', i % 150), ''), id, t, u, b, 100
FROM generate_series(1, $ROWS) i JOIN dim ON id = i % 500;
CREATE INDEX ON fact USING brin (k);
CREATE TABLE stored AS SELECT g, bloom_agg(b) AS f FROM dim GROUP BY g;
VACUUM ANALYZE;
SQL
$primary->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($primary, 'base', has_streaming => 1);
$standby->start;

# No write changes the number of rows or the sum of v.  Writers take turns,
# because a row that is deleted and inserted again escapes a waiting UPDATE.
my $writes = PostgreSQL::Test::Utils::tempdir() . '/writes.sql';

append_to_file($writes, <<"SQL");
\\set a random(1, $ROWS)
\\set b random(1, $ROWS)
\\set k random(0, 499)
BEGIN;
SELECT pg_advisory_xact_lock(0);
UPDATE fact SET v = v + 1 WHERE id = :a;
UPDATE fact f SET v = v - 1, k = d.id, t = d.t, u = d.u, b = d.b, pad = nullif(repeat('y', :k % 150), '')
FROM dim d WHERE d.id = :k AND f.id = :b;
WITH gone AS (DELETE FROM fact WHERE id = :a / 2 RETURNING *) INSERT INTO fact SELECT id, pad, k, t, u, b, v FROM gone;
UPDATE dim SET g = :a % 20 WHERE id = :k;
COMMIT;
BEGIN;
INSERT INTO fact SELECT -:client_id * 10 - i, 'aborted', i, '', NULL, 0, 5 FROM generate_series(1, 5) i;
ROLLBACK;
SQL

# The writers run until the readers are done; the count is only a bound.
my $writers = IPC::Run::start(
	[ 'pgbench', '--no-vacuum', '--client=2', '--rate=500', '--transactions=1000000', "--random-seed=$seed",
		"--file=$writes", $primary->connstr('postgres') ],
	'>&', \my $writers_output);

my @shapes = (
	'JOIN dim d ON d.id = f.k WHERE d.g = %d',
	'JOIN dim d ON d.t = f.t WHERE d.g = %d AND f.v >= 100',
	'JOIN dim d ON d.u = f.u AND d.b = f.b WHERE d.g = %d',
	'JOIN fact e ON e.id = f.k + 0 JOIN dim d ON d.id = f.k WHERE d.g = %d',
	'JOIN dim d ON d.b = f.b WHERE d.g = %d AND f.id BETWEEN 2000 AND 9000',
	'JOIN dim d ON d.t = f.t WHERE d.g = %d AND f.k < 300',
	'WHERE f.b <@ (SELECT f FROM stored WHERE g = %d)');

# Returns a script that fails unless each shape agrees with the stock server.
sub reader
{
	my ($is_parallel) = @_;
	my $digest = 'SELECT count(*), sum(hashtext(f::text)), sum(hashtext(f.ctid::text)) FROM fact f';

	return join "\n",
	  'BEGIN ISOLATION LEVEL REPEATABLE READ; LOCK fact IN ACCESS SHARE MODE;',
	  $is_parallel ? 'CALL go_parallel();' : (),
	  rand() < 0.3 ? q{SET work_mem = '64kB';} : (),
	  rand() < 0.5 ? 'SET enable_seqscan = off; SET enable_indexscan = off;' : (),
	  map({ sprintf q{SELECT filtered ~ '(^| )f' FROM compare('%s');}, "$digest " . sprintf($_, rand 20) } @shapes),
	  'SELECT count(*), sum(v) FROM fact f JOIN dim d ON d.id = f.k;';
}

my $expected = join "\n", ('t') x @shapes, "$ROWS|" . 100 * $ROWS;

srand $seed;
for my $round (1 .. $rounds)
{
	my @maintenance = ('VACUUM fact', "ALTER TABLE fact ADD x$round int DEFAULT $round", 'VACUUM (FREEZE) fact', 'VACUUM FULL fact');
	my $maintenance = IPC::Run::start(
		[ 'psql', '-Xq', '-c', $maintenance[ $round % @maintenance ], $primary->connstr('postgres') ]);

	is($primary->safe_psql('postgres', reader(0)), $expected, "round $round, serial");
	is($primary->safe_psql('postgres', reader(1)), $expected, "round $round, parallel");
	is($standby->safe_psql('postgres', reader($round % 2)), $expected, "round $round, on the standby");
	$maintenance->finish or die 'maintenance failed';
}

$writers->pump_nb;
ok($writers->pumpable, 'the writers ran throughout') or diag $writers_output;
$writers->kill_kill;
cmp_ok($primary->safe_psql('postgres', 'SELECT count(*) FROM fact WHERE v <> 100'), '>', 100, 'and changed rows');

$standby->stop;
$primary->stop;
done_testing();
