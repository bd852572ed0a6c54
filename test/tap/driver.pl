# Runs driver.py, which uses filters through psycopg.
use strict;
use warnings;

use Test::More;
use TestServer qw(start_server);

my $node = start_server('main', 'session_preload_libraries = bloomfilter');

$node->command_checks_all([ '/usr/bin/python3', 'test/tap/driver.py', $_ ],
	0, [qr/\A\z/], [qr/^Ran [1-9]\d* tests.*^OK$/ms], "$_ parameters")
  for qw(Text Binary);

done_testing();
