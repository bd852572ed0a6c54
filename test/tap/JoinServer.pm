# A server with the library preloaded and the functions of test/join/helpers.sql.
package JoinServer;

use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;

# Every session gets the settings that helpers.sql makes for its own.
my $SETTINGS = <<'CONF';
shared_preload_libraries = bloomfilter
search_path = 'join_test, public'
bloomfilter.min_probe_rows = 0
enable_mergejoin = off
enable_nestloop = off
max_parallel_workers_per_gather = 0
jit = off
autovacuum = off
max_prepared_transactions = 1
log_statement = none
CONF

sub start
{
	my ($name, %options) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name);

	$node->init(extra => [ '--encoding=UTF8', '--no-locale' ], %options);
	$node->append_conf('postgresql.conf', $SETTINGS);
	$node->start;
	$node->safe_psql('postgres', slurp_file('test/join/helpers.sql'));
	return $node;
}

sub has_icu
{
	my ($node) = @_;

	return $node->safe_psql('postgres',
		q{SELECT count(*) FROM pg_collation WHERE collname = 'und-x-icu'}) > 0;
}

1;
