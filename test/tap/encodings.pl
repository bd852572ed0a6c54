# Equal strings give equal filters, whatever the database's encoding.
use strict;
use warnings;

use Test::More;
use TestServer qw(start_server create_database);

my $node = start_server('main');

# Two letters that each encoding has, as code points.
my %letters = (
	LATIN1 => [ 0xE9, 0xDF ],
	WIN1252 => [ 0x20AC, 0xE9 ],
	KOI8R => [ 0x44E, 0x430 ],
	EUC_JP => [ 0x65E5, 0x3042 ]);

for my $encoding (sort keys %letters)
{
	my $database = lc $encoding;
	my ($x, $y) = map { sprintf q{U&'\%04X'}, $_ } @{ $letters{$encoding} };

	# jsonb orders an object's members by their names' lengths and bytes, and
	# the encoding changes both.
	my %keys = (
		text => "$x || n || $y",
		'char(n)' => "($x || n)::char(9)",
		name => "($y || n)::name",
		array => "ARRAY[$x, n::text, NULL]",
		row => "bloom_key(n, $y)",
		jsonb => "jsonb_build_object($x, n, $y, jsonb_build_array($x), 'ab', 1, $x || $y, 2, 'abc', $y)");

	create_database($node, $database, $encoding);
	for my $type (sort keys %keys)
	{
		my $build = "SELECT bloom_agg($keys{$type}) FROM generate_series(1, 100) n";

		is($node->safe_psql($database, $build), $node->safe_psql('postgres', $build),
			"$type keys in $encoding");
	}
}

create_database($node, 'sql_ascii', 'SQL_ASCII');
my $build = q{SELECT bloom_agg(E'caf\xC3\xA9'::text)};
is($node->safe_psql('sql_ascii', $build), $node->safe_psql('postgres', $build),
	'SQL_ASCII keeps the bytes that it is given');

done_testing();
