# Binary COPY keeps every value, and refuses every truncation and bit flip.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use TestServer qw(start_server);

my $node = start_server('main');

$node->safe_psql('postgres', <<'SQL');
-- Loads the files FOLDER/1 to FOLDER/n into "loaded", and lists the outcomes.
CREATE FUNCTION load_each(folder text, n integer) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    FOR i IN 1..n LOOP
        BEGIN
            EXECUTE format('COPY loaded FROM %L (FORMAT binary)', folder || '/' || i);
            RETURN NEXT 'accepted';
        EXCEPTION WHEN OTHERS THEN
            RETURN NEXT SQLSTATE;
        END;
    END LOOP;
END
$$;
SQL

# A COPY file of one row with one field.
sub copy_file
{
	my ($field) = @_;

	return "PGCOPY\n\xff\r\n\0" . pack('N N n N/a n', 0, 0, 1, $field, 0xffff);
}

sub damaged_forms
{
	my ($bytes) = @_;
	my @forms = ("$bytes\0", map { substr $bytes, 0, $_ } 0 .. length($bytes) - 1);

	for my $bit (0 .. 8 * length($bytes) - 1)
	{
		push @forms, $bytes;
		vec($forms[-1], $bit, 1) ^= 1;
	}
	return @forms;
}

my %values = (
	empty => 'bloom_empty()',
	fixed => q{bloom_add(bloom_empty(10, 0.01), (1, 'x'))},
	layered => 'bloom_add(bloom_empty(), 1) | bloom_add(bloom_classic(512, 3), 2)',
	counting => q{bloom_add_all(counting_bloom_empty(10, 0.01), ARRAY['a', 'a', 'b'])},
	key => q{bloom_key(1, 'x')});

for my $name (sort keys %values)
{
	my $folder = PostgreSQL::Test::Utils::tempdir;
	my $text = $node->safe_psql('postgres', <<"SQL");
CREATE TABLE original AS SELECT $values{$name} AS value;
CREATE TABLE loaded (LIKE original);
COPY original TO '$folder/whole' (FORMAT binary);
TABLE original;
SQL
	my $bytes = pack 'H*', substr($text, 2);
	my $count = 0;

	is(slurp_file("$folder/whole"), copy_file($bytes), "$name: COPY writes the bytes of the text form");

	append_to_file("$folder/" . ++$count, copy_file($_)) for damaged_forms($bytes);
	is( $node->safe_psql('postgres',
			"SELECT outcome, count(*) FROM load_each('$folder', $count) outcome GROUP BY 1"),
		"22P03|$count",
		"$name: all $count damaged forms are refused");

	is($node->safe_psql('postgres', <<"SQL"), $text, "$name: the whole form comes back");
COPY loaded FROM '$folder/whole' (FORMAT binary);
TABLE loaded;
DROP TABLE original, loaded;
SQL
}

my $file = PostgreSQL::Test::Utils::tempdir . '/large';
is($node->safe_psql('postgres', <<"SQL"), '2', 'compressed and out-of-line filters come back');
CREATE TABLE original AS
SELECT bloom_agg(n, capacity, 0.01) AS f
FROM generate_series(1, 50000) n, unnest(ARRAY[5e4, 2e6]) capacity GROUP BY capacity;
CREATE TABLE loaded (LIKE original);
COPY original TO '$file' (FORMAT binary);
COPY loaded FROM '$file' (FORMAT binary);
SELECT count(*) FROM original JOIN loaded USING (f);
SQL

done_testing();
