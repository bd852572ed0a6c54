# Join filters and the batch scan on a hot standby, which has rules of its own
# for the rows that a snapshot sees.
use strict;
use warnings;

use JoinServer;
use PostgreSQL::Test::Cluster;
use Test::More;

my $primary = JoinServer::start('primary',
	'wal_level = replica', 'max_wal_senders = 5', 'max_prepared_transactions = 1');

$primary->safe_psql('postgres', <<'SQL');
CREATE EXTENSION bloomfilter;
CREATE EXTENSION dblink;
CREATE TABLE fact AS SELECT id, id % 1000 AS k FROM generate_series(1, 20000) id;
CREATE TABLE dim AS SELECT generate_series(0, 990, 10) AS k;
VACUUM (FREEZE, ANALYZE) fact, dim;
SQL
$primary->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($primary, 'base', has_streaming => 1);
$standby->start;

my $join = 'SELECT count(*) FROM fact JOIN dim USING (k)';
my $by_hand = 'SELECT count(*) FROM fact WHERE k <@ (SELECT bloom_agg(k, 1e-9) FROM dim)';

sub replay
{
	$primary->wait_for_catchup($standby, 'replay', $primary->lsn('flush'));
	return;
}

sub counts
{
	my ($rows, $name) = @_;
	my $compare = "SELECT * FROM compare('$join'); SELECT * FROM compare('$by_hand');";

	replay();
	is($standby->safe_psql('postgres', "$compare CALL go_parallel(); $compare"),
		join("\n", ("($rows)|fact") x 4), $name);
	return;
}

is($standby->safe_psql('postgres', 'SELECT pg_is_in_recovery()'), 't', 'the standby is in recovery');
counts(2000, 'frozen pages');

$primary->safe_psql('postgres', <<'SQL');
BEGIN;
UPDATE fact SET k = 0 WHERE k = 1;
DELETE FROM fact WHERE k = 10;
PREPARE TRANSACTION 'open';
SQL
counts(2000, 'changes that are not committed');

$primary->safe_psql('postgres', q{COMMIT PREPARED 'open'; DELETE FROM fact WHERE k >= 500});
counts(1000, 'committed changes');

$primary->safe_psql('postgres', 'VACUUM (TRUNCATE off) fact');
counts(1000, 'vacuumed pages');

# The primary fills the emptied pages after the standby has taken its snapshot.
my $connstr = $primary->connstr('postgres') =~ s/'/''/gr;

is( $standby->safe_psql('postgres', <<"SQL"), "1000\n(1000)|fact\n2000", 'an older snapshot');
BEGIN ISOLATION LEVEL REPEATABLE READ;
$join;
DO \$\$
DECLARE
	written pg_lsn;
BEGIN
	PERFORM dblink_exec('$connstr', 'INSERT INTO fact SELECT id, 0 FROM generate_series(1, 1000) id');
	SELECT lsn INTO written FROM dblink('$connstr', 'SELECT pg_current_wal_flush_lsn()') AS t (lsn pg_lsn);
	WHILE pg_last_wal_replay_lsn() < written LOOP
		PERFORM pg_sleep(0.01);
	END LOOP;
END \$\$;
SELECT * FROM compare('$join');
COMMIT;
$join;
SQL

$standby->stop;
$primary->stop;
done_testing();
