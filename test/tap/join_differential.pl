# Random joins give the same rows with filters as without.
#
# To run other queries, or more of them:
#
#   JOIN_SEED=7 JOIN_QUERIES=20000 scripts/test tap/join_differential
#
# A failure prints its settings and its query.  JOIN_SCRIPT names a file, which
# the server's user must be able to write, to receive all the SQL that is run.
use strict;
use warnings;

use JoinServer;
use List::Util qw(min sum0);
use PostgreSQL::Test::Utils;
use RandomJoins;
use RandomTables;
use Test::More;

my $seed = $ENV{JOIN_SEED} // 1;
my $queries = $ENV{JOIN_QUERIES} // 1000;
my $QUERIES_PER_SCHEMA = 200;

my @tables = (
	{ name => 'large', rows => 1500 },
	{ name => 'parted', rows => 900, partitioned => 1 },
	{ name => 'medium', rows => 400 },
	{ name => 'small', rows => 80 },
	{ name => 'tiny', rows => 12 });

my $node = JoinServer::start('differential', <<'CONF');
min_parallel_table_scan_size = 0
min_parallel_index_scan_size = 0
parallel_setup_cost = 0
parallel_tuple_cost = 0
CONF
my $icu = JoinServer::has_icu($node);
my @families = RandomTables::families($icu);
my (%run, %filtered, %used, @failures);

sub run_script
{
	my ($sql) = @_;

	append_to_file($ENV{JOIN_SCRIPT}, $sql) if $ENV{JOIN_SCRIPT};
	return $node->safe_psql('postgres', $sql);
}

sub create_tables
{
	run_script("SET client_min_messages = warning; SELECT setseed(${\ rand });\n"
		  . join '', map { "DROP TABLE IF EXISTS $_->{name};\n" . RandomTables::create($_, @families) } @tables);
	return;
}

sub random_case
{
	my ($kind, $query) = RandomJoins->new(\@tables, \@families)->query;
	my $settings = join '', map { "SET LOCAL $_; " } RandomJoins::settings($kind);
	my $by_cursor = $kind eq 'cursor' ? 'true' : 'false';

	return {
		kind => $kind,
		sql => "BEGIN; $settings\nSELECT * FROM verdict(\$\$$query\$\$, $by_cursor); COMMIT;\n",
	};
}

sub run_cases
{
	my @cases = @_;
	my @verdicts = split /\n/, run_script(join '', map { $_->{sql} } @cases);

	die 'not one verdict for each query' if @verdicts != @cases;
	for my $case (@cases)
	{
		my ($scans, $features, $problem) = split /\|/, shift(@verdicts), 3;

		push @failures, "$problem\n$case->{sql}" if $problem;
		$run{ $case->{kind} }++;
		$used{$_}++ for split /,/, $features;
		$filtered{ $case->{kind} }++ if $scans =~ /(^| )(?!none)\w/;
	}
	return;
}

# A query that fails on the stock server tests nothing, so it is a problem too.
run_script(RandomTables::prelude($icu) . <<'SQL');
CREATE FUNCTION verdict(query text, by_cursor bool, OUT scans text, OUT features text, OUT problem text)
LANGUAGE plpgsql AS $$
BEGIN
	SELECT substring(answer FROM '^ERROR: .*'), filtered INTO problem, scans
	FROM compare(query, by_cursor);
	SELECT string_agg(DISTINCT feature, ',') INTO features
	FROM nodes(query) n,
		 (VALUES ('batched quals', '$."Batched Quals"[*].Removed > 0'),
				 ('exact bitmaps', 'exists ($."Bloom Path") && $."Exact Heap Blocks" > 0'),
				 ('lossy bitmaps', 'exists ($."Bloom Path") && $."Lossy Heap Blocks" > 0'),
				 ('the row path', '$."Bloom Path" == "row" && $."Bloom Filters"[*].Removed > 0')) f (feature, test)
	WHERE n @@ test::jsonpath;
EXCEPTION WHEN OTHERS THEN
	problem := left(SQLERRM, 500);
END $$;
SQL

srand $seed;
for (my $left = $queries; $left > 0; $left -= $QUERIES_PER_SCHEMA)
{
	create_tables();
	run_cases(map { random_case() } 1 .. min($left, $QUERIES_PER_SCHEMA));
}

is(scalar @failures, 0, "$queries queries of seed $seed give the same rows");
diag($_) for (sort { length $a <=> length $b } @failures)[ 0 .. min($#failures, 4) ];

for my $kind (sort keys %run)
{
	my $count = $filtered{$kind} // 0;

	cmp_ok($count, '>=', int($run{$kind} / 5),
		"$kind: filters removed rows in $count of $run{$kind} queries");
}
cmp_ok(sum0(values %filtered), '>=', $queries * 0.35, 'filters removed rows in over a third of all');
cmp_ok($used{$_} // 0, '>=', int($queries / 100), ($used{$_} // 0) . " queries used $_")
  for 'batched quals', 'exact bitmaps', 'lossy bitmaps', 'the row path';

$node->stop;
done_testing();
