# Tables that hold the same kinds of keys in layouts that are awkward to read.
#
# A row has a unique id, and a number n from which RandomKeys makes its keys.
package RandomTables;

use strict;
use warnings;

use Exporter qw(import);
use List::Util qw(shuffle);
use RandomKeys qw($DISTINCT_KEYS);

our @EXPORT_OK = qw(chance pick);

sub chance { my ($share) = @_; return rand() < $share; }
sub pick { my @choices = @_; return $choices[ rand @choices ]; }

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
	my $variable = qr/text|char\b|numeric|bytea|inet|cidr|jsonb|pair|range|bit/;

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

# Bounds that leave no value of a column without a partition.  A list and a range
# are made of the values that some n gives.
sub partition_bounds
{
	my ($strategy, $column) = @_;
	my @values = map { '(' . cast($column) =~ s/\b(n|id)\b/$_/gr . ')' } 10, 15, 90, 200;

	return map { "FOR VALUES WITH (MODULUS 3, REMAINDER $_)" } 0 .. 2 if $strategy eq 'HASH';
	return ("FOR VALUES IN ($values[0], $values[3])", "FOR VALUES IN ($values[1], NULL)", 'DEFAULT')
	  if $strategy eq 'LIST';
	return ("FOR VALUES FROM ($values[0]) TO ($values[2])", "FOR VALUES FROM ($values[2]) TO ($values[3])", 'DEFAULT');
}

# Notes in the table each column that it, or one of its partitions, is partitioned by.
sub partitioned_table
{
	my ($table, $name, @columns) = @_;
	my $column = pick(grep { $_->{partitions} } @columns);
	my $strategy = pick(@{ $column->{partitions} });
	my $sql = "CREATE TABLE $name (" . definitions(arrange(@columns))
	  . ") PARTITION BY $strategy ($column->{name});\n";
	my $part = 0;

	push @{ $table->{partitioned_by} }, $column->{name};
	for my $bounds (partition_bounds($strategy, $column))
	{
		$part++;
		$sql .= @{ $table->{partitioned_by} } < 3 && chance(0.3)
		  ? partitioned_table($table, "${name}_$part", @columns)
		  : "CREATE TABLE ${name}_$part (" . definitions(arrange(@columns)) . ");\n";
		$sql .= "ALTER TABLE $name ATTACH PARTITION ${name}_$part $bounds;\n";
	}
	return $sql;
}

# A table of this same server's, as a shard.
sub foreign_table
{
	my ($name, @columns) = @_;

	return "CREATE FOREIGN TABLE ${name}_remote (" . definitions(arrange(@columns))
	  . ") SERVER loopback OPTIONS (table_name '$name');\n"
	  . (chance(0.7) ? "ANALYZE ${name}_remote;\n" : '');
}

# Two views that hide some rows.  A policy binds its view's owner, though not us.
sub guarded_views
{
	my ($name) = @_;
	my @conditions = ('n % 5 <> 1', 'id > 3', 'n + id > 40');

	return <<"SQL";
CREATE VIEW ${name}_barred WITH (security_barrier) AS SELECT * FROM $name barred WHERE ${\ pick(@conditions) };
CREATE VIEW ${name}_policed AS SELECT * FROM $name policed;
ALTER VIEW ${name}_policed OWNER TO pg_read_all_data;
ALTER TABLE $name ENABLE ROW LEVEL SECURITY;
CREATE POLICY some_rows ON $name USING (${\ pick(@conditions) });
SQL
}

sub key_columns
{
	my ($family, $nulls) = @_;
	my $partitions = $family->{indexed} || $family->{raw} ? $family->{partitions} : undef;

	return map { +{ %$_, nulls => chance(0.5) ? $nulls : 0, partitions => $partitions } } @{ $family->{columns} };
}

# SQL that creates a table with the columns of the given families, and its views.
sub create
{
	my ($table, @families) = @_;
	my ($name, $rows) = @$table{qw(name rows)};
	my $nulls = pick(0, 0.02, 0.2);
	my @keys = map { key_columns($_, $nulls) } @families;
	my @columns = (@keys, map { { name => $_, type => 'int', value => $_ } } qw(id n));

	$table->{partitioned_by} = [];

	my $sql = $table->{partitioned}
	  ? partitioned_table($table, $name, @columns) . insert($name, \@columns, 1, $rows)
	  : plain_table($name, $rows, @columns);

	$sql .= "CREATE INDEX ON $name ($_);\n"
	  for 'n', 'id', 'dense_2, id', 'text_0, n', '(instant_0::date)', q{((document_0 ->> 'f')::int)},
	  map { $_->{name} } map { @{ $_->{columns} } } grep { $_->{indexed} } @families;
	$sql .= "CREATE INDEX ON $name USING brin (date_0, timestamptz_0) WITH (pages_per_range = 2);\n";
	$sql .= "CREATE INDEX ON $name USING brin (dense_1, dense_2, sparse_0, text_0, instant_0, instant_1, uuid_0)"
	  . " WITH (pages_per_range = ${\ pick(1, 3) });\n"
	  if chance(0.6);
	$sql .= "VACUUM $name;\n" if chance(0.6);
	$sql .= "DELETE FROM $name WHERE id % 11 = 0 AND id < $rows / 2;\n"
	  . "UPDATE $name SET id = id WHERE id % 7 = 0 AND id < $rows / 2;\n"
	  if chance(0.7);
	return $sql . "ANALYZE $name;\n" . guarded_views($name)
	  . ($table->{remote} ? foreign_table($name, @columns) : '');
}

1;
