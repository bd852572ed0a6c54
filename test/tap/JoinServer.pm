# A server with the library preloaded and the functions of test/join/functions.sql.
package JoinServer;

use strict;
use warnings;

use PostgreSQL::Test::Utils;
use TestServer qw(start_bare_server);

# Every session gets the settings that functions.sql makes for its own.
my $SETTINGS = <<'CONF';
shared_preload_libraries = bloomfilter
search_path = 'join_test, public'
bloomfilter.min_probe_rows = 0
bloomfilter.enable_key_scans = off
bloomfilter.enable_gates = off
bloomfilter.enable_join_costing = off
enable_mergejoin = off
enable_nestloop = off
max_parallel_workers_per_gather = 0
jit = off
CONF

sub start
{
	my ($name, @settings) = @_;
	my $node = start_bare_server($name, $SETTINGS, @settings);

	$node->safe_psql('postgres', slurp_file('test/join/functions.sql'));
	return $node;
}

# A foreign server, "loopback", that leads back to the node and takes filters.
sub add_loopback
{
	my ($node) = @_;

	$node->safe_psql('postgres', <<"SQL");
CREATE EXTENSION IF NOT EXISTS bloomfilter SCHEMA public;
CREATE EXTENSION postgres_fdw SCHEMA public;
CREATE SERVER loopback FOREIGN DATA WRAPPER postgres_fdw
	OPTIONS (host '${\ $node->host }', port '${\ $node->port }', dbname 'postgres',
			 extensions 'bloomfilter', async_capable 'true');
CREATE USER MAPPING FOR CURRENT_USER SERVER loopback;
SQL
	return;
}

sub has_icu
{
	my ($node) = @_;

	return $node->safe_psql('postgres',
		q{SELECT count(*) FROM pg_collation WHERE collname = 'und-x-icu'}) > 0;
}

1;
