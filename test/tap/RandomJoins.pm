# Random queries over the tables of RandomTables, each with one right answer.
#
# A relation is a subquery with a unique column "id", a number "n" to restrict
# it by, and keys k0, k1 and k2, whose families are chosen once for a query.
# So any relation can be put inside any other, and the planner flattens what
# it can.  Its "rows" is a rough count, used to keep joins small.
package RandomJoins;

use strict;
use warnings;

use List::Util qw(max min shuffle);
use RandomTables qw(chance pick);

my @SLOTS = (0 .. 2);
my $KEYS = 'k0, k1, k2';
my $MAX_ROWS = 5000;

sub new
{
	my ($class, $tables, $families) = @_;
	my @fine = grep { !$_->{coarse} } @$families;
	my @common = grep { $_->{name} =~ /^(dense|sparse|extreme|text)$/ } @fine;
	my @slots = map { pick(chance(0.4) ? @common : @$_) } \@fine, \@fine, $families;

	return bless {
		tables => $tables,
		slots => \@slots,
		usual_columns => [ map { pick(@{ $_->{columns} }) } @slots ],
		cross_type => chance(0.4),
		aliases => 0,
		ctes => [],
	}, $class;
}

sub alias { my ($self) = @_; return 'r' . ++$self->{aliases}; }

sub column
{
	my ($self, $slot) = @_;
	my $column = $self->{cross_type}
	  ? pick(@{ $self->{slots}[$slot]{columns} })
	  : $self->{usual_columns}[$slot];

	return $column->{name};
}

sub key
{
	my ($self, $slot, $column) = @_;
	my $expressions = $self->{slots}[$slot]{expressions};

	return $expressions && chance(0.08) ? sprintf(pick(@$expressions), $column) : $column;
}

# A condition on a relation's rows, and the share of them that pass.
sub restriction
{
	my ($self, $alias) = @_;
	my $bound = 1 + int rand $RandomTables::DISTINCT_KEYS;
	my $step = 2 + int rand 6;

	return ("$alias.n % 4 = outer_row.x % 5", 0.25) if $self->{correlated} && chance(0.5);
	return @{ pick(
			[ "$alias.n < $bound", $bound / $RandomTables::DISTINCT_KEYS ],
			[ "$alias.n BETWEEN $bound AND $bound + 40", 0.13 ],
			[ "$alias.n < (SELECT $bound)", $bound / $RandomTables::DISTINCT_KEYS ],
			[ "$bound <= $alias.dense_2 AND $alias.extreme_0 > -32700", 0.4 ],
			[ "$alias.date_0 < timestamp '1999-12-01 12:00' + interval '$bound days'", 0.5 ],
			[ "($alias.n IN (" . join(', ', map { int rand 300 } 1 .. $bound % 40 + 1) . ") OR $alias.boolean_0)", 0.4 ],
			[ "$alias.dense_0 NOT IN ($bound, $step) AND $alias.boolean_0 IS NOT TRUE", 0.6 ],
			[ "($alias.text_0 LIKE '%$step%' OR $alias.padded_0 IN ('$bound', '$step ') OR $alias.long_0 = '$bound')", 0.3 ],
			[ "($alias.numeric_0 < $bound.0 OR $alias.float_1 IS NULL) AND $alias.long_1 <> '$step'", 0.5 ],
			[ "$alias.dense_1 < $alias.id AND $alias.text_1 >= $alias.text_0", 0.7 ],
			[ "$alias.timestamptz_0 < now() - (now() - to_timestamp($bound * 1e7))", $bound / $RandomTables::DISTINCT_KEYS ],
			[ "$alias.id % $step = 0", 1 / $step ],
			[ "($alias.n % $step = 1 OR $alias.n IS NULL)", 1 / $step ]) };
}

sub scan
{
	my ($self) = @_;
	my $table = pick(@{ $self->{tables} });
	my $t = $self->alias;
	my $keys = join ', ', map { $self->key($_, "$t." . $self->column($_)) . " AS k$_" } @SLOTS;
	my ($condition, $share) = chance(0.5) ? $self->restriction($t) : ('true', 1);
	my $sample = chance(0.02) ? ' TABLESAMPLE bernoulli (80) REPEATABLE (1)' : '';

	$condition .= " AND $t.dense_1 < (SELECT 80)" if $table->{partitioned} && chance(0.2);
	return {
		sql => "SELECT $t.id::int8, $t.n, $keys FROM $table->{name} $t$sample WHERE $condition",
		rows => $table->{rows} * $share,
	};
}

sub join_condition
{
	my ($self, $left, $right) = @_;
	my @slots = (pick(0, 0, 1));

	@slots = shuffle(@slots, grep { $_ != $slots[0] && chance(0.6) } @SLOTS) if chance(0.3);
	return join ' AND ', map { $self->key($_, "$left.k$_") . " = $right.k$_" } @slots;
}

sub join_relations
{
	my ($self, $depth) = @_;
	my ($left, $right) = shuffle($self->relation($depth - 1), $self->relation(int rand $depth));
	my ($l, $r) = ($self->alias, $self->alias);
	my $on = $self->join_condition($l, $r);
	my $kind = pick(('INNER') x 8, qw(LEFT LEFT RIGHT FULL EXISTS IN), 'NOT EXISTS', 'NOT IN');
	my $rows = $left->{rows} * $right->{rows} / $RandomTables::DISTINCT_KEYS;

	$on .= " AND ($l.n + $r.id % 3) % 4 <> 0" if chance(0.1);
	if ($kind =~ /EXISTS|IN$/ || $rows > $MAX_ROWS)
	{
		my $test = $kind =~ /IN$/
		  ? "$l.k0 $kind (SELECT k0 FROM ($right->{sql}) $r WHERE k0 IS NOT NULL)"
		  : ($kind =~ /NOT/ ? 'NOT ' : '') . "EXISTS (SELECT FROM ($right->{sql}) $r WHERE $on)";

		return { %$left, sql => "SELECT * FROM ($left->{sql}) $l WHERE $test" };
	}

	my $columns = join ', ',
	  map { pick(("$l.$_", "$r.$_") x 6, "coalesce($l.$_, $r.$_)") . " AS $_" } qw(n k0 k1 k2);

	return {
		sql => "SELECT hashtextextended(format('%s,%s', $l.id, $r.id), 0) / 4 AS id, $columns"
		  . " FROM ($left->{sql}) $l $kind JOIN ($right->{sql}) $r ON $on",
		rows => $kind eq 'INNER' ? $rows : max($rows, $left->{rows}, $right->{rows}),
	};
}

sub union_all
{
	my ($self, $depth) = @_;
	my @arms = map { $self->relation($depth - 1) } 0, 1;

	return {
		sql => join(' UNION ALL ',
			map { "SELECT hashtextextended(id::text, $_) / 4 AS id, n, $KEYS FROM ($arms[$_]{sql}) " . $self->alias } 0, 1),
		rows => $arms[0]{rows} + $arms[1]{rows},
	};
}

# Puts a node that sorts, groups, numbers or cuts rows above a relation.
sub wrap
{
	my ($self, $depth) = @_;
	my $input = $self->relation($depth - 1);
	my $from = "FROM ($input->{sql}) " . $self->alias;
	my $k = 'k' . pick(@SLOTS);
	my $limit = int rand min($input->{rows}, 500);
	my $grouped = "SELECT min(id) AS id, (min(n) + count(*))::int AS n, $KEYS $from GROUP BY";

	# Which of several equal keys stands for a group is left open.
	return pick(
		map({ { %$input, sql => $_ } }
			"SELECT * $from ORDER BY $k",
			"SELECT * $from ORDER BY n, $k DESC",
			"SELECT * $from OFFSET 0",
			"SELECT * $from ORDER BY id LIMIT $limit",
			"SELECT * $from ORDER BY id OFFSET $limit",
			"SELECT DISTINCT ON ($k) * $from ORDER BY $k, id",
			"SELECT DISTINCT ON (n) * $from ORDER BY n, id",
			"SELECT id, (n + count(*) OVER (PARTITION BY $k))::int AS n, $KEYS $from",
			"SELECT id, (rank() OVER (ORDER BY id) % 300)::int AS n, $KEYS $from",
			"SELECT hashtextextended(id::text, generate_series(0, 1)) / 4 AS id, n, $KEYS $from",
		),
		map({ { %$input, sql => $_, groups => 1 } }
			("$grouped $KEYS") x 2,
			"$grouped $KEYS HAVING count(*) < 4",
			"SELECT hashtextextended(min(id)::text, grouping($KEYS)) / 4 AS id, count(*)::int AS n,"
			  . " $KEYS $from GROUP BY ROLLUP ($KEYS)",
			"SELECT DISTINCT * $from",
			"SELECT * $from " . pick(qw(UNION INTERSECT EXCEPT)) . " SELECT * $from WHERE n % 3 = 0",
		));
}

# A CTE is kept for other parts of the query to read again.
sub cte
{
	my ($self, $depth) = @_;
	my $ctes = $self->{ctes};

	if (!@$ctes || chance(0.3))
	{
		my $input = $self->relation($depth - 1);
		my $name = $self->alias;
		my $how = pick('MATERIALIZED', 'MATERIALIZED', 'NOT MATERIALIZED');

		push @$ctes, { %$input, sql => "SELECT * FROM $name", definition => "$name AS $how ($input->{sql})" };
	}
	return pick(@$ctes);
}

sub relation
{
	my ($self, $depth) = @_;
	my $make = $depth <= 0 ? \&scan
	  : pick(\&scan, (\&join_relations) x 5, (\&wrap) x 4, \&union_all, \&cte);
	my $relation = $self->$make($depth);

	$self->{groups} ||= $relation->{groups};
	return $relation;
}

sub with_ctes
{
	my ($self, $sql) = @_;
	my $ctes = join ', ', map { $_->{definition} } @{ $self->{ctes} };

	return $ctes ? "WITH $ctes $sql" : $sql;
}

# A join's rows, or with $digest a few numbers that depend on them all.
sub select_join
{
	my ($self, $digest) = @_;
	my $join = $self->join_relations(pick(1, 1, 2, 2, 2, 3));
	my $columns = $self->{groups} || chance(0.5) ? 'id, n, k0 IS NULL' : "id, n, $KEYS";

	$columns = "count(*), sum(hashtext(ROW($columns)::text))" if $digest;
	return $self->with_ctes("SELECT $columns FROM ($join->{sql}) top");
}

sub rescanned_join
{
	my ($self) = @_;
	my $values = join ', ', map { '(' . int(rand 5) . ')' } 1 .. 4;

	$self->{correlated} = 1;

	my $join = $self->select_join(1);

	return pick(
		"SELECT x, (SELECT d::text FROM ($join) d) FROM (VALUES $values) outer_row (x)",
		"SELECT * FROM (VALUES $values) outer_row (x), LATERAL ($join) d");
}

sub modification
{
	my ($self) = @_;
	my $table = pick(@{ $self->{tables} })->{name};
	my $source = '(' . $self->with_ctes($self->relation(pick(0, 1, 2))->{sql}) . ') s';
	my $on = 't.' . $self->column(0) . ' = s.k0';

	return pick(
		"UPDATE $table t SET n = t.n + 1, dense_1 = t.dense_1 + 50 FROM $source WHERE $on RETURNING t.id, t.n, t.dense_1",
		"DELETE FROM $table t USING $source WHERE $on RETURNING t.id, t.tableoid, t.ctid",
		"SELECT t.id, t.ctid, t.xmin FROM $table t JOIN $source ON $on FOR UPDATE OF t",
		"INSERT INTO $table (id, n) SELECT -t.id, s.n FROM $table t JOIN $source ON $on RETURNING id, n");
}

# Returns the kind of a query, and its text.
sub query
{
	my ($self) = @_;
	my $kind = pick(('serial') x 7, ('parallel') x 3, ('rescan') x 4, 'cursor', ('modification') x 2);

	return ($kind,
		  $kind eq 'rescan' ? $self->rescanned_join
		: $kind eq 'modification' ? $self->modification
		: $self->select_join($kind ne 'cursor'));
}

# Settings that lead the planner to other plans.
sub settings
{
	my ($kind) = @_;
	my %often = (enable_mergejoin => 'off', enable_nestloop => 'off');
	my %seldom = (
		work_mem => '64kB',
		hash_mem_multiplier => 1,
		join_collapse_limit => 1,
		from_collapse_limit => 1,
		random_page_cost => 0.5,
		enable_partitionwise_join => 'on',
		enable_partitionwise_aggregate => 'on',
		parallel_leader_participation => 'off',
		'bloomfilter.enable_simd' => 'off',
		map { ("enable_$_" => 'off') } qw(hashagg sort indexscan parallel_hash parallel_append));

	return (
		(map { "$_ = '$often{$_}'" } grep { chance(0.8) } sort keys %often),
		(map { "$_ = '$seldom{$_}'" } grep { chance(0.2) } sort keys %seldom),
		(chance(0.15) ? 'enable_seqscan = off' : ()),
		'max_parallel_workers_per_gather = ' . ($kind eq 'parallel' || chance(0.05) ? 2 : 0));
}

1;
