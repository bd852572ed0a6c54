# Throw-away servers, on private sockets.
package TestServer;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Cluster;

our @EXPORT_OK = qw(start_bare_server start_server create_database);

# Starts a UTF-8 server with these lines added to its configuration.
sub start_bare_server
{
	my ($name, @settings) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name);

	$node->init(extra => [ '--encoding=UTF8', '--no-locale' ]);
	$node->append_conf('postgresql.conf',
		join("\n", 'log_statement = none', 'autovacuum = off', @settings));
	$node->start;
	return $node;
}

# The same, with the extension in its database "postgres".
sub start_server
{
	my ($name, @settings) = @_;
	my $node = start_bare_server($name, @settings);

	$node->safe_psql('postgres', 'CREATE EXTENSION bloomfilter');
	return $node;
}

# Makes a database of the given encoding, with the extension in it.
sub create_database
{
	my ($node, $name, $encoding) = @_;

	$node->safe_psql('postgres',
		"CREATE DATABASE $name TEMPLATE template0 ENCODING '$encoding'");
	$node->safe_psql($name, 'CREATE EXTENSION bloomfilter');
	return;
}

1;
