# bloom_join_stats counts each row once, for the server or for the connection.
use strict;
use warnings;

use Test::More;
use TestServer qw(start_server);

my $node = start_server(
	'statistics',
	'bloomfilter.min_probe_rows = 0',
	'bloomfilter.enable_key_scans = off',
	'enable_mergejoin = off',
	'enable_nestloop = off',
	'enable_parallel_hash = off',
	'jit = off');

my $from = 'FROM fact JOIN dim USING (k)';

$node->safe_psql('postgres', <<"SQL");
CREATE TABLE fact AS SELECT id, id % 500 AS k FROM generate_series(1, 5000) id;
CREATE TABLE dim WITH (parallel_workers = 0) AS SELECT generate_series(0, 475, 25) AS k;
CREATE TABLE one AS SELECT 1 AS n;
ANALYZE fact, dim, one;
CREATE FUNCTION joined(int) RETURNS bigint LANGUAGE plpgsql PARALLEL SAFE
	AS 'BEGIN RETURN (SELECT count(*) $from); END';
CREATE USER analyst;
SQL

my $join = "SELECT count(*) $from \\gset\n";
my $read = 'SELECT filters_built, rows_checked, rows_removed FROM bloom_join_stats;';
my $reset = "SELECT bloom_join_stats_reset() \\gset\n";

# One worker runs the whole query.  The setting's name depends on the version.
my $parallel = "SELECT set_config(name, 'on', false) FROM pg_settings"
  . " WHERE name IN ('force_parallel_mode', 'debug_parallel_query') \\gset\n";

# Two workers share the scan of fact.
my $shared = 'SET min_parallel_table_scan_size = 0; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;'
  . ' SET parallel_leader_participation = off;';

# Divides by zero at the last row of fact, in the process that joins.
my $failure = "SELECT sum(1 / (id - 5000)) $from;";

# Runs a script in a new connection, past any errors.  Returns output and errors.
sub run
{
	my ($script, @options) = @_;
	my (undef, $output, $errors) = $node->psql('postgres', $script, on_error_stop => 0, @options);

	return wantarray ? ($output, $errors) : $output . $errors;
}

sub check_counting
{
	my ($scope, $prelude) = @_;
	my $start = "$prelude $reset";
	my $explain = "EXPLAIN (ANALYZE) SELECT count(*) $from;";
	my $report = run("$start $explain $read");
	my ($checked, $removed) = $report =~ /Checked: (\d+) +Removed: ([1-9]\d*)/ or die $report;
	my ($once, $twice, $thrice) = map { join '|', $_, $_ * $checked, $_ * $removed } 1 .. 3;

	like($report, qr/^\Q$once\E\z/m, "$scope: a join counts what EXPLAIN shows");
	is(run("$start SELECT scope FROM bloom_join_stats"), $scope, "$scope: the scope");
	is(run("$start BEGIN; $join $read $read COMMIT; $read"),
		"$once\n$once\n$once", "$scope: a transaction sees its own counts, once");
	is(run("$start BEGIN; $join $reset COMMIT; $read"), '0|0|0', "$scope: a reset clears them too");
	is( run("$start SELECT stats_reset AS before FROM bloom_join_stats \\gset\n $reset"
			  . q{SELECT stats_reset > :'before' FROM bloom_join_stats}),
		't',
		"$scope: and notes the time");

	# A worker may take one row before it builds, and that row is not checked.
	like(
		run("$start $shared $explain $read"),
		qr/Workers Launched: 2.*Hash Join.*^[12]\|(4998|4999|5000)\|(4798|4799|4800)\z/ms,
		"$scope: the counts of two workers are summed");
	like(run("$start $parallel $explain"), qr/Workers Launched: 1.*Hash Join/s, "$scope: one worker can run the join");
	is(run("$start $join $parallel $join $join $read"), $thrice, "$scope: workers add to the leader's counts");
	is(run("$start $parallel SELECT joined(n) FROM one \\gset\n $read"), $once, "$scope: also from a function");
	is(run("$start BEGIN; $parallel $join ROLLBACK; $parallel $join DISCARD ALL; $prelude $parallel $join $read"),
		$thrice, "$scope: and after a rollback or DISCARD ALL");

	my $others = 'SELECT filters_built, key_scans, lookups_checked, lookups_skipped FROM bloom_join_stats;';
	my $merge = "SET enable_hashjoin = off; SET enable_mergejoin = on; $start SET bloomfilter.enable_key_scans = on;";
	my $merged = "SELECT count(id) FROM dim LEFT JOIN fact USING (k) \\gset\n";

	# The first look-up misses, which makes the gate build.  200 of the rest find a row.
	my $lookups = "SELECT count((SELECT 1 FROM dim WHERE dim.k = fact.k)) FROM fact \\gset\n";

	for my $case ([ leader => '' ], [ worker => $parallel ])
	{
		my ($process, $setting) = @$case;

		is(run("$merge $setting $merged $others"), '1|1|0|0', "$scope: a key scan in the $process");
	}
	is(run("$start $lookups $others"), '1|1|4999|4799', "$scope: a gate's look-ups");

	for my $case ([ leader => '' ], [ worker => $parallel ])
	{
		my ($process, $setting) = @$case;
		my ($output, $errors) = run("$start $setting $failure $read $join $read");

		like($errors, $setting ? qr/division by zero.*parallel worker/s : qr/division by zero/,
			"$scope: a query fails in the $process");
		is($output, "$once\n$twice", "$scope: and is counted once");
	}
	return $once;
}

my $enable = "SELECT bloom_enable_joins() \\gset\n";

check_counting('connection', $enable);
is(run(qq{$enable $parallel $join \\! psql -XAtc "$read" "@{[ $node->connstr ]}"}),
	'0|0|0', 'connections count apart');
is(run("$enable $join SET ROLE analyst; $reset $read"), '0|0|0', 'any user may reset the totals of a connection');

my $setting = 'bloomfilter.statistics_segment';

like(run("$enable SET $setting = 2"), qr/cannot be set/, 'the segment cannot be chosen by SET');

$node->append_conf('postgresql.conf', 'session_preload_libraries = bloomfilter');
$node->restart;
like(run("$parallel $join $read"), qr/^1\|[1-9]/, 'a session preload counts its workers');
is((run("SHOW $setting", connstr => $node->connstr('postgres') . " options='-c $setting=2'"))[0],
	'0', 'the segment cannot be chosen when connecting');

$node->append_conf('postgresql.conf', 'shared_preload_libraries = bloomfilter');
$node->restart;
is(run("SELECT * FROM bloom_join_stats") =~ s/\|\d{4}-.*//r, '0|0|0|0|0|0|0|server', 'a server starts from zero');

my $once = check_counting('server', '');

run("$reset $join");
is(run($read), $once, 'connections count together');
run("$reset $failure");
is(run($read), $once, 'even one that ends with an error');

my ($output, $errors) = run("SET ROLE analyst; SELECT bloom_join_stats_reset(); $read");

like($errors, qr/permission denied to reset bloom_join_stats/, 'only a superuser may reset the totals of a server');
is($output, $once, 'but any user may read them');

$node->stop;
done_testing();
