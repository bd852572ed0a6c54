# The kinds of keys that random queries join on.
#
# All of a row's keys are made from its number n, so that rows with one n match
# on every key.  Where a type can spell one value in several ways, the row's id
# chooses the spelling.
package RandomKeys;

use strict;
use warnings;

use Exporter qw(import);

our @EXPORT_OK = qw($DISTINCT_KEYS @ZONES);

our $DISTINCT_KEYS = 300;

# Clocks that move at midnight or by half an hour, and odd or extreme offsets.
our @ZONES = qw(UTC America/New_York America/Sao_Paulo America/Havana Australia/Lord_Howe
  Asia/Kathmandu America/St_Johns Pacific/Kiritimati Pacific/Apia ODD+11:23);

my $DAY = q{date '2018-02-01' + n};
my $ODD_TIMES = q{WHEN 0 THEN timestamp '-infinity' WHEN 1 THEN 'infinity'}
  . q{ WHEN 2 THEN '200000-01-01' WHEN 3 THEN '4000-01-01 BC'};

# Each family lists types that can be joined to one another, and has either one
# value or one for each type.  Its expressions keep equal keys equal.
# A raw one is only there for keys to be computed from.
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
		unhashable => 1,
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
	# These have no hash function, nor has one type of time for another.
	money => { types => ['money'], value => 'n - 20', unhashable => 1 },
	bit => {
		types => [ 'bit(12)', 'varbit' ],
		value => [ 'n', 'substring(n::bit(12) FROM 1 + n % 4 / 3)' ],
		unhashable => 1,
	},
	# A day apart, or else a change of the clocks could put them out of order.
	moment => {
		types => [qw(date timestamp timestamptz)],
		value => "CASE n $ODD_TIMES ELSE $DAY + n % 3 / 2 * (n % 8) * interval '30 min' END",
		unhashable => 1,
	},
	# Half are near midnight, and some from when offsets were not whole minutes.
	instant => {
		types => [qw(timestamp timestamptz)],
		value => "CASE n $ODD_TIMES ELSE $DAY - n % 10 / 9 * interval '140 years'"
		  . q{ + CASE id % 2 WHEN 0 THEN id * 37 % 1440 ELSE id % 7 * 20 - 60 END * interval '1 min'}
		  . q{ - id % 3 / 2 * interval '1 us' END},
		raw => 1,
	},
	document => {
		types => ['jsonb'],
		value => q{CASE id % 23 WHEN 0 THEN '{"f": null}' WHEN 1 THEN '{}' WHEN 2 THEN '["f", 1]'}
		  . q{ WHEN 3 THEN jsonb_build_object('f', ' +' || n, 'g', ARRAY[n])}
		  . q{ WHEN 4 THEN jsonb_build_object('f', n, 'g', 'é' || n, 'a', repeat('z', 3000))}
		  . q{ WHEN 5 THEN jsonb_build_object('f', -n, 'g', n / 2.0)}
		  . q{ ELSE jsonb_build_object('g', 'é' || n, 'f', CASE id % 2 WHEN 0 THEN to_jsonb(n) ELSE to_jsonb(n::text) END) END},
		raw => 1,
	},
	# Too few values to be a join's only key.
	boolean => { types => ['bool'], value => 'n % 3 = 0', coarse => 1 },
	byte => { types => ['"char"'], value => '(n % 200 - 100)', coarse => 1 },
);

# Families whose keys are expressions over the others' columns, in a table "@".
my %COMPUTED = (
	day => { keys => [ '@.moment_0', '@.moment_2::date', '@.instant_0::date', '@.instant_1::date' ] },
	midnight => {
		keys => [ '@.moment_0::timestamptz', map { "date_trunc('day', \@.instant_$_)" } 0, 1, 1 ],
		unhashable => 1,
	},
	week => {
		keys => [ map { "date_trunc('week', \@.$_)::date" } qw(moment_0 instant_0 instant_1) ],
		distinct => 60,
	},
	month => {
		keys => [ map { "date_trunc('$_', \@.instant_1)" } qw(month quarter year) ],
		coarse => 1,
	},
	digits => { keys => [ '@.dense_2::varchar', map { "\@.${_}::text" } qw(dense_0 dense_3 extreme_0 extreme_2) ] },
	uuid_text => { keys => [ '@.uuid_0::text', 'lower(@.uuid_0::varchar)', '@.uuid_0::varchar' ] },
	field => { keys => [ q{(@.document_0 ->> 'f')}, q{(@.document_0 ->> 'g')}, q{(@.document_0 ->> 'f')}, '@.n::text' ] },
	number_field => { keys => [ '@.dense_1', map { "(\@.document_0 ->> 'f')::$_" } qw(int int int8) ] },
	infallible => { keys => [ '(@.dense_1 % 250)', '(@.dense_2 % 270)', 'coalesce(@.dense_0, @.n)' ] },
	fallible => { keys => [ '(@.dense_1 + 20)', '(@.dense_2 + @.id % 2)', '(@.n + 1)' ] },
);

# How a table may be partitioned by a family.  For a range, its values grow with n.
my %PARTITIONS = (
	(map { $_ => [qw(RANGE RANGE LIST HASH)] } qw(sparse numeric float date moment timestamptz inet enum)),
	(map { $_ => [qw(LIST HASH)] } qw(dense extreme text padded uuid bytea interval citext)),
	instant => ['RANGE']);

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

sub stored_family
{
	my ($name) = @_;
	my @columns = family_columns($name);

	return {
		%{ $FAMILIES{$name} },
		name => $name,
		columns => \@columns,
		keys => [ map { "\@.$_->{name}" } @columns ],
		partitions => $PARTITIONS{$name},
	};
}

sub families
{
	my ($icu) = @_;

	return (
		(map { stored_family($_) } grep { $icu || !$FAMILIES{$_}{needs_icu} } sort keys %FAMILIES),
		(map { +{ %{ $COMPUTED{$_} }, name => $_, columns => [], computed => 1 } } sort keys %COMPUTED));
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

1;
