# Automatic filters run where someone has asked for them, and only there.
use strict;
use warnings;

use Test::More;
use TestServer qw(start_server);

my $node = start_server('activation');

$node->safe_psql('postgres', <<'SQL');
CREATE TABLE fact AS SELECT id, id % 500 AS k FROM generate_series(1, 5000) id;
CREATE TABLE dim AS SELECT generate_series(0, 475, 25) AS k;
ANALYZE fact, dim;
CREATE USER analyst;
GRANT SELECT ON fact, dim TO analyst;
SQL

my $join = 'SELECT count(*) FROM fact JOIN dim USING (k) WHERE id > 10';
my $use = "SELECT bloom_size(1, 0.1) \\gset\n";
my $parallel = 'SET min_parallel_table_scan_size = 0; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;'
  . ' SET parallel_leader_participation = off;';

# Does a filter remove rows from the query, in a new session that starts so?
sub is_filtered
{
	my ($prelude, $query) = @_;
	my $plan = $node->safe_psql('postgres', "$prelude EXPLAIN (ANALYZE) " . ($query // $join));

	return $plan =~ /Rows Removed by Bloom Filter: [1-9]/ ? 'yes' : $plan =~ /Bloom/ ? 'idle' : 'no';
}

is(is_filtered(''), 'no', 'a session that has not loaded the library');
is(is_filtered($use), 'no', 'one that has used the type');
is(is_filtered("DO \$\$ BEGIN PERFORM bloom_empty(); END \$\$;"), 'no', 'or used it inside a utility statement');
is(is_filtered("$use LOAD 'plpgsql';"), 'no', 'or then loaded another library');
is($node->safe_psql('postgres', "$use SHOW bloomfilter.enable_join_filters"), 'off', 'the setting says so');
is(is_filtered($use, 'SELECT FROM fact WHERE k <@ (SELECT bloom_agg(k) FROM dim)'),
	'yes', 'a hand-written test has its page path all the same');

is(is_filtered(q{LOAD 'bloomfilter';}), 'yes', 'LOAD');
is(is_filtered(q{LOAD '$libdir/bloomfilter';}), 'yes', 'LOAD by a path');
is(is_filtered("$use LOAD 'bloomfilter';"), 'yes', 'LOAD after the type was used');
is(is_filtered("LOAD 'bloomfilter'; RESET ALL;"), 'yes', 'LOAD outlasts RESET ALL');
is(is_filtered("LOAD 'bloomfilter'; $parallel"), 'yes', 'LOAD reaches the workers');
is(is_filtered("SET bloomfilter.enable_join_filters = off; LOAD 'bloomfilter';"), 'no', 'LOAD yields to the setting');
is(is_filtered("$use SET bloomfilter.enable_join_filters = on;"), 'yes', 'the setting');
is(is_filtered("SET bloomfilter.enable_join_filters = on; $use"), 'yes', 'the setting, made before the library came');

my $enable = "SELECT bloom_enable_joins() \\gset\n";

is(is_filtered("SET ROLE analyst; $enable"), 'yes', 'bloom_enable_joins(), by any user');
is(is_filtered("$enable $parallel"), 'yes', 'it reaches the workers');
is(is_filtered("PREPARE q AS $join; EXECUTE q \\gset\n $enable", 'EXECUTE q'), 'yes', 'and a statement that was planned before');

for my $setting (qw(session_preload_libraries shared_preload_libraries))
{
	$node->safe_psql('postgres', "ALTER SYSTEM RESET ALL; ALTER SYSTEM SET $setting = bloomfilter");
	$node->restart;
	is(is_filtered(''), 'yes', $setting);
	is(is_filtered($parallel), 'yes', "$setting reaches the workers");
	is(is_filtered('SET bloomfilter.enable_join_filters = off;'), 'no', "$setting yields to the setting");
}

$node->stop;
done_testing();
