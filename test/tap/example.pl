# examples/probe.py, and the figures in doc/format.md, agree with the server.

use strict;
use warnings;

use IPC::Run qw(run);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('example');
$node->init(extra => [ '--encoding=UTF8', '--no-locale' ]);
$node->start;
local $ENV{PGCLIENTENCODING} = 'UTF8';

my $file = PostgreSQL::Test::Utils::tempdir() . '/filter';

sub query
{
	my ($sql) = @_;
	return $node->safe_psql('postgres', $sql);
}

# Returns what the program prints, and what it complains of if it fails.
sub probe
{
	my ($filter, $keys) = @_;
	unlink $file;
	append_to_file($file, $filter);
	my $succeeded =
	  run([ 'examples/probe.py', $file ], \$keys, \my $out, \my $err);
	return $succeeded ? $out : "failed: $err";
}

sub bytes_of
{
	my ($text_form) = @_;
	return pack 'H*', substr $text_form, 2;
}

query('CREATE EXTENSION bloomfilter');

# For each type: a key made from i, and awkward keys as a user would spell them.
my %types = (
	bigint => [
		'(i - 1000) * 10000000019',
		'9223372036854775807', '-9223372036854775808', ' +7 ', '-0'
	],
	numeric => [
		'CASE i % 3 WHEN 0 THEN round(i, 2) WHEN 1 THEN i / -64.0 ELSE i * 1e17 END',
		qw(NaN Infinity -inf 0.000 -0.0 .5 1e-30 1.50e3 12345678.0 123456.7
		  9223372036854775807.0 9223372036854775808 -9223372036854775809 1e5000
		  100000000000000000000.00 0.123456789012345678901234567890123456789)
	],
	text => [
		q{repeat('ü€😀', i % 40) || i},
		'', 'trailing  ', ' leading', "tab\t", "no-break\xC2\xA0", '\x41', "it's"
	],
	uuid => [
		'md5(i::text)',
		'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11',
		'{b0eebc999c0b4ef8bb6d6bb9bd380a11}'
	],
	bytea => [
		q{'\x' || repeat(md5(i::text), 1 + i % 20)},
		'\x', '\x00', '\x2020', '\xDEAD BEEF'
	],);

# Loose rates, so that there are false positives to agree on as well.
my %filters = (
	fixed => 'SELECT bloom_agg(key, 1000, 0.02) FROM added',
	counting => 'SELECT counting_bloom_agg(key, 1000, 0.02) FROM added',
	ribbon => 'SELECT ribbon_agg(key, 0.02) FROM added',
	quotient => 'SELECT quotient_agg(key, 0.02) FROM added, generate_series(0, abs(i) % 3)',
	fingerprints => 'SELECT quotient_agg(key, 0.02)::bloomfilter FROM added',
	classic =>
	  'SELECT bloom_add_all(bloom_classic(8000, 7), array_agg(key)) FROM added',
	grown => q{
		SELECT bloom_add_all(bloom_add_all(bloom_agg(key, 0.1) FILTER (WHERE i < 100),
			array_agg(key) FILTER (WHERE i < 400)), array_agg(key))
		FROM added});

for my $type (sort keys %types)
{
	my ($expression, @awkward) = @{ $types{$type} };
	my $literals = join ', ', map { "\$key\$$_\$key\$" } @awkward;

	query(
		qq{
		DROP TABLE IF EXISTS keys CASCADE;
		CREATE TABLE keys AS
			SELECT i, line, line::$type AS key
			FROM (SELECT i, ($expression)::text FROM generate_series(1, 4000) i
				  UNION ALL
				  SELECT -i, line FROM unnest(ARRAY[$literals]) WITH ORDINALITY u(line, i)
				 ) AS lines(i, line);
		CREATE VIEW added AS SELECT * FROM keys WHERE i <= 1000});
	my $lines = query('SELECT line FROM keys ORDER BY i') . "\n";

	for my $kind (sort keys %filters)
	{
		my $filter = query($filters{$kind});
		my $expected = query(
			"SELECT line FROM keys WHERE key <@ ($filters{$kind}) ORDER BY i")
		  . "\n";
		my $nfalse = ($expected =~ tr/\n//) - 1000 - @awkward;

		ok($nfalse > 0 && $nfalse < 500,
			"$type, $kind: the server lets $nfalse of 3000 absent keys through");
		is(probe(bytes_of($filter), $lines),
			$expected, "$type, $kind: the program agrees key for key");
		next if $kind ne 'grown';
		cmp_ok(query("SELECT layers FROM bloom_info(($filters{$kind}))"),
			'>=', 3, "$type, $kind: there are several layers");
		is(probe("$filter\n", $lines),
			$expected, "$type, $kind: and from the text form");
	}
}

my $words = query(q{SELECT bloom_agg(w, 1e-6) FROM unnest('{a,b}'::text[]) w});
my $answer = query('SELECT bloom_add(bloom_empty(10, 0.01), 42)');
my $damaged = bytes_of($answer);
vec($damaged, 400, 1) ^= 1;

is(probe("\xEF\xBB\xBF \U$words\E\r\n", "\xEF\xBB\xBFa\r\nc\r\nb"),
	"a\nb\n", 'files may have a byte order mark, CRLF and upper-case hex');
is(probe($words, "a\rc\rb\r"), "a\nb\n", 'a line may end with CR alone');
is(probe(query("COPY (SELECT '$answer'::bloomfilter) TO STDOUT"), "42\n"),
	"42\n", 'a filter may be saved by COPY');
is(probe($answer, "\n42\r\n \r\n"), "42\n", 'blank lines among numbers are skipped');
is(probe(query('SELECT bloom_empty()'), "1\nx\n"),
	'', 'an empty filter holds no key of any class');
like(probe($damaged, "42\n"), qr/^failed: .*checksum/, 'damage is refused');
like(probe('', "42\n"), qr/^failed: .*not a Bloom filter/, 'so is an empty file');
like(
	probe(query('SELECT bloom_agg(true)'), "t\n"),
	qr/^failed: .*keys are not number/,
	'so is a class that the program lacks');
like(
	probe($answer, "42\nforty\n"),
	qr/^failed: .*line 2: 'forty' is not a number key/,
	'so is a key of another class');
like(probe($words, "caf\xE9\n"), qr/^failed: .*line 1: 'utf-8'/,
	'so is a key in another encoding');

my $page = slurp_file('doc/format.md');
my ($listing) = $page =~ /^## A worked example.*?```text\n(.*?)```/ms;
is('\x' . join('', map { s/  .*| //gr } split /\n/, $listing),
	$answer, 'the worked example has the bytes that the server gives');

my ($kinds) = $page =~ /^### Test vectors of the kinds\n(.*?)(?:^#|\z)/ms;
my %filters_shown = $kinds =~ /^```sql\nSELECT (.*?);\n```\n\n[^`]*?\n\n```text\n(.*?)```/msg;
is(scalar keys %filters_shown, 2, 'the page shows a ribbon and a quotient filter');
for my $call (sort keys %filters_shown)
{
	is('\x' . join('', map { s/  .*| //gr } split /\n/, $filters_shown{$call}),
		query("SELECT $call"), "the bytes of $call");
}

# The server shows a hash only as part of a row's: bloom_key(k) is fold(0, k).
my ($table) = $page =~ /^### Test vectors\n(.*?)^#/ms;
my %vectors = $table =~ /^\| `(.*)` \| `0x(\w+)` \|$/mg;
cmp_ok(scalar keys %vectors, '>', 20, 'the page has test vectors');
for my $key (sort keys %vectors)
{
	my $parts = pack('x8') . reverse pack 'H*', $vectors{$key};
	run([
			'/usr/bin/python3', '-c',
			'import sys, xxhash; print(xxhash.xxh3_64_digest(sys.stdin.buffer.read())[::-1].hex(), end="")'
		],
		\$parts,
		\my $folded);
	is(substr(query("SELECT bloom_key($key)"), 2, 16),
		$folded, "the hash of $key");
}

$node->stop;
done_testing();
