# Tables that hold the same kinds of keys in layouts that are awkward to read.
#
# A row has a unique id, and a number n from which all its keys are made, so
# that rows with one n match on every key.  Where a type can spell one value in
# several ways, the id chooses the spelling.
package RandomTables;

use strict;
use warnings;

use Exporter qw(import);
use List::Util qw(shuffle);

our @EXPORT_OK = qw(chance pick);

our $DISTINCT_KEYS = 300;

sub chance { my ($share) = @_; return rand() < $share; }
sub pick { my @choices = @_; return $choices[ rand @choices ]; }

# Each family lists types that can be joined to one another, and has either one
# value or one for each type.  Its expressions keep equal keys equal.
my %FAMILIES = (
	dense => {
		types => [qw(int2 int4 int8 positive)],
		value => [ ('n - 20') x 3, 'abs(n - 20)' ],
		expressions => [ '%s + 1', '%s::int8', 'coalesce(%s, 7)', '-%s' ],
	},
	sparse => {
		types => [qw(int4 int8)],
		value => '(n - 150) * 14000003',
		expressions => [ '%s::int8', 'nullif(%s, 0)' ],
	},
	extreme => {
		types => [qw(int2 int4 int8)],
		value => [
			'CASE n % 2 WHEN 0 THEN 32767 - n / 2 ELSE -32768 + n / 2 END',
			'CASE n % 4 WHEN 0 THEN 32767 - n / 2 WHEN 1 THEN 2147483647 - n / 4'
			  . ' WHEN 2 THEN -2147483648 + n / 4 ELSE -32768 + n / 2 END',
			'CASE n % 6 WHEN 0 THEN 9223372036854775807 - n / 6'
			  . ' WHEN 1 THEN -9223372036854775808 + n / 6'
			  . ' WHEN 2 THEN -2147483648 + n / 4 WHEN 3 THEN n::int8 << 32'
			  . ' WHEN 4 THEN 32767 - n / 2 ELSE 2147483647 - n / 4 END',
		],
	},
	oid => {
		types => [qw(oid int4)],
		value => [ '(n - 20)::oid', 'n - 20' ],
	},
	numeric => {
		types => [qw(numeric int4)],
		value => [
			q{CASE n WHEN 1 THEN 'NaN' ELSE round(n, id % 3) END}, 'n'
		],
	},
	float => {
		types => [qw(float4 float8)],
		value => q{CASE n WHEN 0 THEN 0::float8 * (id % 2 * 2 - 1)}
		  . q{ WHEN 1 THEN -('NaN'::float8) WHEN 2 THEN 'NaN'}
		  . q{ WHEN 3 THEN 'Infinity' ELSE n / 4.0 END},
	},
	text => {
		types => [qw(text varchar name)],
		value => q{CASE n WHEN 0 THEN '' ELSE repeat('é', n % 23) || n END},
		expressions => [ '%s::text', q{%s || 'x'}, 'upper(%s)' ],
	},
	padded => {
		types => [ 'char(5)', 'char(9)', 'bpchar', 'varchar' ],
		value => q{n || repeat(' ', id % 3)},
	},
	# Short, with a four-byte header, compressed, and out of line.
	long => {
		types => [qw(text varchar)],
		value => q{CASE n % 16 WHEN 0 THEN repeat(n || 'z', 1200)}
		  . q{ WHEN 1 THEN noise(n) WHEN 2 THEN rpad(n::text, 125 + n % 5, '.')}
		  . q{ ELSE n::text END},
	},
	bytea => { types => ['bytea'], value => 'substr(int8send(n), 1 + n % 7)' },
	uuid => {
		types => ['uuid'],
		value => q{CASE n % 2 WHEN 0 THEN lpad(n::text, 32, '0')}
		  . q{ ELSE rpad(n::text, 32, 'f') END},
	},
	date => {
		types => [qw(date timestamp)],
		value => q{CASE n WHEN 0 THEN date '-infinity' WHEN 1 THEN 'infinity'}
		  . q{ ELSE date '1999-12-01' + n END},
		expressions => ['%s::timestamp'],
	},
	timestamptz => { types => ['timestamptz'], value => 'to_timestamp(n * 1e7)' },
	time => { types => [qw(time timetz)], value => 'make_time(n / 60, n % 60, 0)' },
	interval => {
		types => ['interval'],
		value => 'CASE id % 2 WHEN 0 THEN make_interval(days => n)'
		  . ' ELSE make_interval(hours => 24 * n) END',
	},
	inet => { types => [qw(inet cidr)], value => q{inet '10.0.0.0' + n} },
	macaddr => { types => ['macaddr'], value => q{lpad(n::text, 12, '0')::macaddr} },
	macaddr8 => { types => ['macaddr8'], value => q{lpad(n::text, 16, '0')} },
	lsn => { types => ['pg_lsn'], value => q{pg_lsn '0/0' + n} },
	tid => { types => ['tid'], value => q{format('(%s,%s)', n / 7, n % 7)} },
	enum => { types => ['label'], value => q{'l' || n} },
	jsonb => {
		types => ['jsonb'],
		value => q{jsonb_build_object('n', round(n, id % 3))},
	},
	array => { types => ['numeric[]'], value => 'ARRAY[round(n, id % 3), NULL]' },
	record => { types => ['pair'], value => q{ROW(round(n, id % 3), 'x')} },
	range => { types => ['numrange'], value => 'numrange(round(n, id % 3), 400)' },
	multirange => { types => ['int4multirange'], value => 'int4multirange(int4range(0, n))' },
	citext => { types => ['citext'], value => q{chr(65 + id % 2 * 32) || n} },
	caseless => {
		types => [ 'text COLLATE caseless', 'varchar COLLATE caseless' ],
		value => q{chr(65 + id % 2 * 32) || n},
		needs_icu => 1,
	},
	# Too few values to be a join's only key.
	boolean => { types => ['bool'], value => 'n % 3 = 0', coarse => 1 },
	byte => { types => ['"char"'], value => '(n % 200 - 100)', coarse => 1 },
);

sub family_columns
{
	my ($name) = @_;
	my $family = $FAMILIES{$name};
	my $value = $family->{value};

	return map {
		{
			name => "${name}_$_",
			type => $family->{types}[$_],
			value => ref $value ? $value->[$_] : $value,
		}
	} 0 .. $#{ $family->{types} };
}

sub families
{
	my ($icu) = @_;

	return map {
		{ %{ $FAMILIES{$_} }, name => $_, columns => [ family_columns($_) ] }
	} grep { $icu || !$FAMILIES{$_}{needs_icu} } sort keys %FAMILIES;
}

# SQL that creates the types and functions that the tables need.
sub prelude
{
	my ($icu) = @_;
	my $labels = join ', ', map { "'l$_'" } 0 .. $DISTINCT_KEYS;

	return <<"SQL" . ($icu ? <<'ICU' : '');
CREATE EXTENSION citext SCHEMA public;
CREATE DOMAIN positive AS int CHECK (VALUE >= 0);
CREATE TYPE label AS ENUM ($labels);
CREATE TYPE pair AS (a numeric, b text);
CREATE FUNCTION noise(n int) RETURNS text LANGUAGE sql IMMUTABLE
RETURN (SELECT string_agg(md5(n || ':' || i), '') FROM generate_series(1, 70) i);
SQL
CREATE COLLATION caseless
	(provider = icu, locale = '@colStrength=secondary', deterministic = false);
ICU
}

sub cast
{
	my ($column) = @_;
	return "($column->{value})::" . $column->{type} =~ s/ COLLATE.*//r;
}

sub insert
{
	my ($table, $columns, $first, $last) = @_;
	my $names = join ', ', map { $_->{name} } @$columns;
	my $values = join ', ', map {
		$_->{nulls}
		  ? "CASE WHEN random() > $_->{nulls} THEN " . cast($_) . ' END'
		  : cast($_)
	} @$columns;
	my $n = pick(("floor(random() * $DISTINCT_KEYS)") x 3,
		"id * $DISTINCT_KEYS / ($last + 1)");

	return "INSERT INTO $table ($names) SELECT $values FROM"
	  . " (SELECT id, ($n)::int AS n FROM generate_series($first, $last) id OFFSET 0) s;\n";
}

sub definitions
{
	my @columns = @_;
	return join ', ', map { "$_->{name} $_->{type}" } @columns;
}

# In half of the tables, keys lie at fixed offsets for as long as they can.
sub arrange
{
	my @columns = @_;
	my $variable = qr/text|char\b|numeric|bytea|inet|cidr|jsonb|pair|range/;

	@columns = shuffle @columns;
	return @columns if chance(0.5);
	return (grep({ $_->{type} !~ $variable } @columns),
		grep({ $_->{type} =~ $variable } @columns));
}

# Half of the rows are written before columns are dropped and added.
sub plain_table
{
	my ($name, $rows, @columns) = @_;
	my @doomed = map { { name => "doomed_$_", type => $_, value => 'n' } }
	  grep { chance(0.4) } qw(int2 int8 text);
	my @late = grep { $_->{name} =~ /_/ && chance(0.06) } @columns;
	my %is_late = map { $_->{name} => 1 } @late;
	my @early = arrange(@doomed, grep { !$is_late{ $_->{name} } } @columns);
	my $half = int($rows / 2);
	my $sql = "CREATE TABLE $name (" . definitions(@early) . ");\n"
	  . insert($name, \@early, 1, $half);

	$sql .= "ALTER TABLE $name DROP $_->{name};\n" for @doomed;
	# These leave dead rows that do not fit the columns added next.
	$sql .= "BEGIN; ALTER TABLE $name ADD undone int DEFAULT 2000000000;"
	  . " UPDATE $name SET undone = undone WHERE id % 9 = 0; ROLLBACK;\n";
	for my $column (@late)
	{
		my $n = int rand $DISTINCT_KEYS;
		my $default = cast($column) =~ s/\b(n|id)\b/$n/gr;

		$sql .= "ALTER TABLE $name ADD " . definitions($column)
		  . (chance(0.7) ? " DEFAULT ($default);\n" : ";\n");
	}
	return $sql . insert($name, \@columns, $half + 1, $rows);
}

sub partitioned_table
{
	my ($name, $rows, @columns) = @_;
	my $sql = "CREATE TABLE $name (" . definitions(@columns)
	  . ") PARTITION BY RANGE (dense_1);\n";
	my $part = 0;

	for my $bounds ('FOR VALUES FROM (0) TO (90)', 'FOR VALUES FROM (90) TO (200)', 'DEFAULT')
	{
		$part++;
		$sql .= "CREATE TABLE ${name}_$part (" . definitions(arrange(@columns)) . ");\n"
		  . "ALTER TABLE $name ATTACH PARTITION ${name}_$part $bounds;\n";
	}
	return $sql . insert($name, \@columns, 1, $rows);
}

# SQL that creates a table with a column of every type of the given families.
sub create
{
	my ($table, @families) = @_;
	my ($name, $rows) = @$table{qw(name rows)};
	my $nulls = pick(0, 0.02, 0.2);
	my @keys = map { { %$_, nulls => chance(0.5) ? $nulls : 0 } }
	  map { @{ $_->{columns} } } @families;
	my @columns = (@keys, map { { name => $_, type => 'int', value => $_ } } qw(id n));
	my $sql = $table->{partitioned}
	  ? partitioned_table($name, $rows, @columns)
	  : plain_table($name, $rows, @columns);

	$sql .= "CREATE INDEX ON $name ($_);\n"
	  for 'n', 'id', 'dense_1', 'dense_2, id', 'text_0, n';
	$sql .= "CREATE INDEX ON $name USING brin (date_0, timestamptz_0) WITH (pages_per_range = 2);\n";
	$sql .= "VACUUM $name;\n" if chance(0.6);
	$sql .= "DELETE FROM $name WHERE id % 11 = 0 AND id < $rows / 2;\n"
	  . "UPDATE $name SET id = id WHERE id % 7 = 0 AND id < $rows / 2;\n"
	  if chance(0.7);
	return $sql . "ANALYZE $name;\n";
}

1;
