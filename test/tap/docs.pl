# Runs every example in the manual as it is printed, each page in a database of
# its own.  DOC_PAGES, if set, names the pages.  Manual.pm has the conventions.
use strict;
use warnings;

use Manual qw(examples_of run_examples output_matches);
use PostgreSQL::Test::Utils;
use Test::More;
use TestServer qw(start_server create_database);

my $node = start_server('main', 'session_preload_libraries = bloomfilter');
my @pages = glob($ENV{DOC_PAGES} // 'README.md doc/*.md');

for my $page (@pages)
{
	my @examples = examples_of($page) or next;
	my $database = lc($page =~ s/\W/_/gr);

	create_database($node, $database, 'UTF8');
	$node->safe_psql($database, 'DROP EXTENSION bloomfilter')
	  if grep { $_->{code} =~ /CREATE EXTENSION bloomfilter/ } @examples;

	my @outputs = run_examples($node, $database, @examples);
	for my $example (@examples)
	{
		my $actual = shift @outputs;

		ok(output_matches($actual, $example->{output}), "$page:$example->{line}")
		  or diag "It printed:\n$actual";
	}
}

my %defaults =
  slurp_file('doc/reference.md') =~ /^\| `(bloomfilter\.\w+)` \| (\S+) \|/gm;
is( join("\n", map { "$_|$defaults{$_}" } sort keys %defaults),
	$node->safe_psql('postgres',
		q{SELECT name, boot_val FROM pg_settings WHERE name LIKE 'bloomfilter.%' ORDER BY name}),
	'the reference has every setting, with its default');

done_testing();
