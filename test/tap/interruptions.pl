# An aggregate, an index build or a filtered join that is stopped halfway leaves nothing behind.
#
# Each query stalls at a known row, so nothing depends on the machine's speed.
use strict;
use warnings;

use File::Find;
use PostgreSQL::Test::Utils;
use Test::More;
use TestServer qw(start_server);

# With mmap, shared memory segments are files too.  The background writer would
# pin buffers of its own.
my $node = start_server(
	'main',
	'session_preload_libraries = bloomfilter',
	'dynamic_shared_memory_type = mmap',
	'bgwriter_lru_maxpages = 0',
	'checkpoint_timeout = 1d',
	'jit = off',
	'work_mem = 128kB',
	'maintenance_work_mem = 1MB',
	'enable_sort = off',
	'enable_mergejoin = off',
	'enable_nestloop = off',
	'parallel_setup_cost = 0',
	'parallel_tuple_cost = 0',
	'min_parallel_table_scan_size = 0',
	'parallel_leader_participation = off',
	'bloomfilter.min_probe_rows = 0');

$node->safe_psql('postgres', <<'SQL');
CREATE EXTENSION pg_buffercache;
CREATE TABLE facts AS SELECT id, id % 50000 * 7919 AS key FROM generate_series(1::bigint, 100000) id;
CREATE TABLE dimension AS SELECT id, id * 2 * 7919 AS key FROM generate_series(1::bigint, 25000) id;
CREATE TABLE targets AS TABLE dimension;
CREATE INDEX ON targets (key);
CREATE TABLE indexed AS TABLE dimension;
CREATE INDEX ON indexed (key);
CREATE INDEX indexed_filter ON indexed USING bloomfilter (key);
VACUUM ANALYZE;

-- Not volatile, which would keep filters out of a join.
CREATE FUNCTION stall() RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1 AS $$
BEGIN
    RAISE NOTICE 'stalled';
    PERFORM pg_sleep(3600);
    RETURN true;
END
$$;
CREATE FUNCTION stall_after(id bigint, last bigint) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1
AS 'BEGIN RETURN id <= last OR stall(); END';
CREATE FUNCTION stalling_key(id bigint) RETURNS bigint LANGUAGE plpgsql IMMUTABLE SET search_path = public
AS 'BEGIN PERFORM stall_after(id, 90000); RETURN id; END';
SQL

my $join = 'SELECT count(*) FROM facts f JOIN dimension d USING (key)';
my $stalling = 'FROM facts f WHERE stall_after(f.id, 80000)';

# For each kind of work: its statement, and what its plan must show.
my %queries = (
	'a build' => ["SELECT bloom_agg(id) $stalling"],
	'a ribbon' => ["SELECT ribbon_agg(id) $stalling"],
	'a quotient filter' => ["SELECT quotient_agg(id, 1e5, 0.01) $stalling"],
	'fixed groups' => [ "SELECT bloom_agg(id, 2e5, 0.01) $stalling GROUP BY id % 2 = 0", qr/HashAggregate/ ],
	"a join's build" => [ "$join WHERE stall_after(d.id, 20000)", qr/BloomScan\) on facts.*BloomBuild/s ],
	"a join's probe" => [ "$join WHERE stall_after(f.id, 80000)", qr/BloomScan\) on facts.*BloomBuild/s ],
	"a gate's key scan" => [
		"SELECT bloom_agg(id), count(t) FROM facts f LEFT JOIN LATERAL (SELECT 1 FROM targets WHERE key = f.key LIMIT 1) t ON true WHERE stall_after(f.id, 80000)",
		qr/BloomGate/
	],
	"a gate's index" => [
		"SELECT bloom_agg(id), count(t) FROM facts f LEFT JOIN LATERAL (SELECT 1 FROM indexed WHERE key = f.key LIMIT 1) t ON true WHERE stall_after(f.id, 80000)",
		qr/BloomGate/
	],
	'an index build' => ['CREATE INDEX ON facts USING bloomfilter (stalling_key(id))']);

my $session = $node->background_psql('postgres', on_error_stop => 0);
my $observer = $node->background_psql('postgres');
my $pid = $session->query_safe('SELECT pg_backend_pid()');

$_->set_query_timer_restart for $session, $observer;

# A session's first parallel query leaves it a segment for good.
$observer->query_safe('SET max_parallel_workers_per_gather = 0');

sub files_in
{
	my @folders = grep { -d } map { $node->data_dir . "/$_" } @_;
	my @files;

	no warnings 'File::Find';    ## no critic (ProhibitNoWarnings)
	find({ wanted => sub { push @files, $_ if -f }, no_chdir => 1 }, @folders) if @folders;
	return scalar @files;
}

sub wait_until
{
	my ($condition) = @_;

	return $node->poll_query_until('postgres', "SELECT $condition") || die "never true: $condition";
}

# Runs a statement after any that is under way, and returns the messages of both.
sub messages_of
{
	my ($statement) = @_;

	$session->query($statement);
	return substr $session->{stderr}, 0, length $session->{stderr}, '';
}

# Lets the query stall with files open, and then runs the given statement.
sub stop_with
{
	my ($query, $statement) = @_;

	$session->query_until(qr/started/, "\\echo started\n$query;\n");
	wait_until(<<'SQL');
EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep') AND
EXISTS (SELECT FROM pg_ls_dir('base/pgsql_tmp', true, false))
SQL
	$observer->query_safe($statement);
	return messages_of('');
}

sub cancel
{
	return stop_with(shift, "SELECT pg_cancel_backend($pid)");
}

sub kill_worker
{
	return stop_with(shift, <<"SQL");
SELECT pg_terminate_backend(min(pid)) FROM pg_stat_activity WHERE leader_pid = $pid AND wait_event = 'PgSleep'
SQL
}

# One message is one transaction, so the setting ends with the query.
sub with_setting
{
	my ($query, $setting) = @_;

	return messages_of("SET LOCAL $setting \\; $query");
}

# Tries longer and longer limits, until the query gets as far as its stall.
sub time_out
{
	my ($query) = @_;
	my ($milliseconds, $messages) = (100, '');

	$messages = with_setting($query, 'statement_timeout = ' . ($milliseconds *= 2))
	  while $messages eq '' || ($messages =~ /timeout/ && $messages !~ /stalled/);
	return $messages;
}

sub exceed_file_limit
{
	return with_setting(shift, q{temp_file_limit = '16kB'});
}

my @interruptions = (
	[ 'a cancel', \&cancel, qr/due to user request/ ],
	[ 'a timeout', \&time_out, qr/due to statement timeout/ ],
	[ 'temp_file_limit', \&exceed_file_limit, qr/exceeds "?temp_file_limit/ ],
	[ 'a killed worker', \&kill_worker, qr/due to administrator command/ ]);

sub resources
{
	return {
		'temporary files' => files_in('base/pgsql_tmp'),
		'temporary directories' => scalar(() = glob $node->data_dir . '/base/pgsql_tmp/*'),
		'shared memory segments' => files_in('pg_dynshmem'),
		'pins' => $observer->query_safe(<<'SQL'),
SELECT count(*) FROM pg_buffercache
WHERE pinning_backends > 0 AND relfilenode IN (SELECT relfilenode FROM pg_class WHERE relnamespace = 'public'::regnamespace)
SQL
		'memory contexts' => $session->query_safe(<<'SQL'),
SELECT string_agg(name, ', ' ORDER BY name) FROM pg_backend_memory_contexts
WHERE name ~* 'bloom|^ExecutorState|^ExprContext|^HashTable|^PortalContext'
SQL
	};
}

sub lasting_bytes
{
	return $session->query_safe(
		q{SELECT used_bytes FROM pg_backend_memory_contexts WHERE name = 'TopMemoryContext'});
}

my $answers = "$join; SELECT md5(bloom_agg(id)::text) FROM facts";
my $expected = $node->safe_psql('postgres', "SET bloomfilter.enable_join_filters = off; $answers");

for my $workers (0, 2)
{
	my $mode = $workers ? 'parallel' : 'serial';

	$session->query_safe("SET max_parallel_workers_per_gather = $workers; $answers");
	for my $work (sort keys %queries)
	{
		my ($query, $shown) = @{ $queries{$work} };

		next if $workers && $query =~ /^CREATE/;
		if ($query =~ /^SELECT/)
		{
			my $plan = $session->query_safe("EXPLAIN $query");

			like($plan, $shown, "$mode, $work: has the plan") if $shown;
			like($plan, qr/Gather/, "$mode, $work: has workers") if $workers;
		}

		for my $interruption (@interruptions)
		{
			my ($name, $interrupt, $message) = @$interruption;

			next if $interrupt == \&kill_worker && !$workers;
			my ($before, $bytes) = (resources(), lasting_bytes());
			like($interrupt->($query), $message, "$mode, $work: stopped by $name");
			is_deeply(resources(), $before, "$mode, $work: $name leaves nothing");
			cmp_ok(lasting_bytes() - $bytes, '<', 32768, "$mode, $work: $name keeps no buffer");
		}
	}
	is($session->query_safe($answers), $expected, "$mode: the session still gives the right answers");
}

# A key scan, a ribbon's solving and an index's growth call nothing that could
# stall.  So they get ever longer limits, of which some run out inside them.
$session->query_safe('SET max_parallel_workers_per_gather = 0');
for my $query (
	'SELECT count((SELECT 1 FROM targets WHERE key = f.id)) FROM facts f',
	'SELECT ribbon_agg(id) IS NULL, quotient_agg(id) IS NULL FROM facts',
	'INSERT INTO indexed SELECT id, -id FROM facts')
{
	my $before = resources();
	my $milliseconds = 1;

	$milliseconds = int($milliseconds * 1.3) + 1
	  while with_setting($query, "statement_timeout = $milliseconds") =~ /timeout/;
	is_deeply(resources(), $before, "timeouts at any point leave nothing: $query");
}
is($session->query_safe(q{SELECT bool_and(bloom_index_contains('indexed_filter', key)) FROM indexed}),
	't', 'and the index has every key');

$_->quit for $session, $observer;
unlike(slurp_file($node->logfile), qr/WARNING:|TRAP:/, 'the server reports no leak');

done_testing();
