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
use RandomKeys qw($DISTINCT_KEYS);
use RandomTables qw(chance pick);

my @SLOTS = (0 .. 2);
my $KEYS = 'k0, k1, k2';
my $MAX_ROWS = 5000;

# The pairs of rows that a nested loop may have to try, or to rule out by index.
my $MAX_PAIRS = 12_000;
my $MAX_INDEXED_PAIRS = 60_000;

sub random_family
{
	my ($method, @families) = @_;
	my @common = grep { $_->{name} =~ /^(dense|sparse|extreme|text|fallible)$/ } @families;
	my @computed = grep { $_->{computed} } @families;
	my @indexed = grep { $_->{indexed} } @families;
	my @unhashable = grep { $_->{unhashable} } @families;

	return pick(@indexed) if chance($method eq 'nestloop' ? 0.55 : 0.2);
	return pick(@unhashable) if $method ne 'hashjoin' && chance(0.25);
	return pick(@{ pick(\@common, (\@computed, \@families) x 2) });
}

# The method is that by which most of the query's joins are to be made.
sub new
{
	my ($class, $tables, $families, $method) = @_;
	my @any = grep { !$_->{raw} } @$families;
	my @fine = grep { !$_->{coarse} } @any;
	my @slots = map { random_family($method, @$_) } \@fine, \@fine, \@any;

	my $self = bless {
		tables => $tables,
		method => $method,
		slots => \@slots,
		usual_columns => [ map { pick(@{ $_->{keys} }) } @slots ],
		cross_type => chance($slots[0]{unhashable} ? 0.8 : 0.4),
		aliases => 0,
		ctes => [],
	}, $class;

	$self->join_on_partition_key($families) if chance(0.1);
	return $self;
}

# Makes the first key one that a table is partitioned by.
sub join_on_partition_key
{
	my ($self, $families) = @_;
	my ($table) = grep { $_->{partitioned} } @{ $self->{tables} };
	my $key = '@.' . pick(@{ $table->{partitioned_by} }) =~ s/^instant.*\K/::date/r;

	($self->{slots}[0]) = grep { !$_->{raw} && grep { $_ eq $key } @{ $_->{keys} } } @$families;
	$self->{usual_columns}[0] = $key;
	$self->{cross_type} = chance(0.3);
	$self->{partitioned} = $table;
	return;
}

sub alias { my ($self) = @_; return 'r' . ++$self->{aliases}; }

sub column
{
	my ($self, $slot, $alias) = @_;
	my $column = $self->{cross_type}
	  ? pick(@{ $self->{slots}[$slot]{keys} })
	  : $self->{usual_columns}[$slot];

	return $column =~ s/@/$alias/gr;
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
	my $bound = 1 + int rand $DISTINCT_KEYS;
	my $step = 2 + int rand 6;

	# The planner expects an equality to keep one row, and would rerun the other side for each.
	my $is_zero = $self->{method} eq 'nestloop' ? '< 1' : '= 0';

	return (pick("$alias.n % 4 = outer_row.x % 5", "($alias.n + outer_row.x) % 4 $is_zero"), 0.25)
	  if $self->{correlated} && chance(0.5);
	return @{ pick(
			[ "$alias.n < $bound", $bound / $DISTINCT_KEYS ],
			[ "$alias.n BETWEEN $bound AND $bound + 40", 0.13 ],
			[ "$alias.n < (SELECT $bound)", $bound / $DISTINCT_KEYS ],
			[ "$bound <= $alias.dense_2 AND $alias.extreme_0 > -32700", 0.4 ],
			[ "$alias.date_0 < timestamp '1999-12-01 12:00' + interval '$bound days'", 0.5 ],
			[ "($alias.n IN (" . join(', ', map { int rand 300 } 1 .. $bound % 40 + 1) . ") OR $alias.boolean_0)", 0.4 ],
			[ "$alias.dense_0 NOT IN ($bound, $step) AND $alias.boolean_0 IS NOT TRUE", 0.6 ],
			[ "($alias.text_0 LIKE '%$step%' OR $alias.padded_0 IN ('$bound', '$step ') OR $alias.long_0 = '$bound')", 0.3 ],
			[ "($alias.numeric_0 < $bound.0 OR $alias.float_1 IS NULL) AND $alias.long_1 <> '$step'", 0.5 ],
			[ "$alias.dense_1 < $alias.id AND $alias.text_1 >= $alias.text_0", 0.7 ],
			[ "$alias.timestamptz_0 < now() - (now() - to_timestamp($bound * 1e7))", $bound / $DISTINCT_KEYS ],
			[ "$alias.id % $step $is_zero", 1 / $step ],
			[ "($alias.n % $step $is_zero OR $alias.n IS NULL)", 1 / $step ]) };
}

sub scan
{
	my ($self) = @_;

	return $self->table_scan(chance(0.5));
}

sub table_scan
{
	my ($self, $is_restricted, $table) = @_;

	$table //= pick(@{ $self->{tables} });

	my $t = $self->alias;
	my $keys = join ', ', map { $self->key($_, $self->column($_, $t)) . " AS k$_" } @SLOTS;
	my ($condition, $share) = $is_restricted ? $self->restriction($t) : ('true', 1);
	my $from = chance(0.02) ? "$table->{name} $t TABLESAMPLE bernoulli (80) REPEATABLE (1)"
	  : $table->{remote} && chance(0.3) ? "$table->{name}_remote $t"
	  : chance(0.08) ? "$table->{name}_" . pick(qw(barred policed)) . " $t"
	  : "$table->{name} $t";

	$condition .= " AND $t.dense_1 < (SELECT 80)" if $table->{partitioned} && chance(0.2);
	return {
		sql => "SELECT $t.id::int8, $t.n, $keys FROM $from WHERE $condition",
		rows => $table->{rows} * $share,
		table_rows => $table->{rows},
	};
}

sub join_slots
{
	my @slots = (pick(0, 0, 0, 1));

	return chance(0.3) ? shuffle(@slots, grep { $_ != $slots[0] && chance(0.6) } @SLOTS) : @slots;
}

sub join_condition
{
	my ($self, $left, $right, @slots) = @_;

	return join ' AND ', map { $self->key($_, "$left.k$_") . " = $right.k$_" } @slots;
}

# So few of the outer rows that the inner side can be run for each of them.
sub thin_out
{
	my ($self, $outer, $inner, @slots) = @_;
	my $indexed = $inner->{table_rows} && grep { $self->{slots}[$_]{indexed} } @slots;
	my $pairs = $outer->{rows} * ($inner->{table_rows} // $inner->{rows}) * ($self->{correlated} ? 3 : 1);
	my $share = ($indexed ? $MAX_INDEXED_PAIRS : $MAX_PAIRS) / max($pairs, 1);

	return $outer if $share >= 1;

	my $width = int($share * $DISTINCT_KEYS);
	my $first = chance(0.2) ? 0 : int rand($DISTINCT_KEYS - $width);

	return {
		sql => "SELECT * FROM ($outer->{sql}) ${\ $self->alias } WHERE n BETWEEN $first AND ${\ ($first + $width) }",
		rows => $outer->{rows} * $share,
	};
}

sub join_pair
{
	my ($self, $left, $right, $kind, @slots) = @_;
	my ($l, $r) = ($self->alias, $self->alias);
	my $on = $self->join_condition($l, $r, @slots);

	@slots = (0) if $kind =~ /IN$/;
	$left = $self->thin_out($left, $right, @slots)
	  if $self->{method} eq 'nestloop' || ($kind eq 'NOT IN' && $self->{slots}[0]{unhashable});

	my $distinct = max(map { $self->{slots}[$_]{distinct} // $DISTINCT_KEYS } @slots);
	my $rows = $left->{rows} * $right->{rows} / $distinct;

	# This keeps a semi join from becoming an inner one.  A full merge join cannot have it.
	$on .= " AND ($l.n + $r.id % 3) % 4 <> 0"
	  if chance($kind eq 'EXISTS' ? 0.5 : 0.1) && !($kind eq 'FULL' && grep { $self->{slots}[$_]{unhashable} } @slots);
	if ($kind =~ /EXISTS|IN$/ || $rows > $MAX_ROWS)
	{
		my $test = $kind =~ /IN$/
		  ? "$l.k0 $kind (SELECT k0 FROM ($right->{sql}) $r WHERE k0 IS NOT NULL)"
		  : ($kind =~ /NOT/ ? 'NOT ' : '') . "EXISTS (SELECT FROM ($right->{sql}) $r WHERE $on)";

		return { rows => $left->{rows}, sql => "SELECT * FROM ($left->{sql}) $l WHERE $test" };
	}

	my $columns = join ', ',
	  map { pick(("$l.$_", "$r.$_") x 6, "coalesce($l.$_, $r.$_)") . " AS $_" } qw(n k0 k1 k2);

	return {
		sql => "SELECT hashtextextended(format('%s,%s', $l.id, $r.id), 0) / 4 AS id, $columns"
		  . " FROM ($left->{sql}) $l $kind JOIN ($right->{sql}) $r ON $on",
		rows => $kind eq 'INNER' ? $rows : max($rows, $left->{rows}, $right->{rows}),
	};
}

sub join_relations
{
	my ($self, $depth) = @_;
	my @sides = ($self->relation($depth - 1), $self->relation(int rand $depth));
	my @kinds = (('INNER') x 8, qw(LEFT LEFT RIGHT FULL EXISTS IN), 'NOT EXISTS', 'NOT IN');

	return $self->join_pair($sides[0], $self->scan, pick(qw(INNER LEFT EXISTS EXISTS), 'NOT EXISTS'), join_slots())
	  if $self->{method} eq 'nestloop' && chance(0.6);
	return $self->join_pair(shuffle(@sides), pick(@kinds), join_slots());
}

# A subquery that is run for each row, since the planner cannot make it a join.
sub look_up
{
	my ($self, $depth) = @_;
	my @slots = join_slots();
	my $inner = $self->scan;
	my $outer = $self->thin_out($self->relation($depth - 1), $inner, @slots);
	my ($l, $r) = ($self->alias, $self->alias);
	my $from = "FROM ($outer->{sql}) $l";
	my $matches = "FROM ($inner->{sql}) $r WHERE " . $self->join_condition($l, $r, @slots);

	return {
		rows => $outer->{rows},
		sql => pick(
			"SELECT * $from WHERE " . pick('', 'NOT ') . "EXISTS (SELECT $matches OFFSET 0)",
			"SELECT * $from WHERE n % 3 <= (SELECT count(*) $matches)",
			"SELECT id, coalesce((SELECT max($r.n) $matches), n + 1) AS n, $KEYS $from",
			"SELECT id, coalesce(m, n + 1) AS n, $KEYS $from " . pick(qw(INNER LEFT))
			  . " JOIN LATERAL (SELECT $r.n AS m $matches ORDER BY $r.id LIMIT 1) ${\ $self->alias } ON true"),
	};
}

# A join on the key by which a window partitions its rows.
sub join_window
{
	my ($self, $depth) = @_;
	my $input = $self->relation(int rand $depth);
	my $call = pick('count(*) OVER (PARTITION BY k0)', 'rank() OVER (PARTITION BY k0 ORDER BY id)',
		'max(n) OVER (PARTITION BY k1, k0)', 'lag(n) OVER (PARTITION BY k0 ORDER BY id)');
	my $window = { rows => $input->{rows}, sql => "SELECT id, $call AS n, $KEYS FROM ($input->{sql}) " . $self->alias };

	return $self->join_pair($window, $self->table_scan(1), pick(qw(INNER EXISTS RIGHT)), 0);
}

# Joins that read one CTE.  It can be filtered only if they all need a match on one key.
sub join_shared_cte
{
	my ($self, $depth) = @_;
	my $cte = $self->define_cte(pick(1, $depth), 'MATERIALIZED');
	my @kinds = (qw(INNER INNER EXISTS RIGHT) x 3, 'LEFT');

	return $self->append(
		map { $self->join_pair($cte, $self->table_scan(1), pick(@kinds), chance(0.95) ? 0 : 1) } 0, 1);
}

# A join of the partitioned table to so few keys that some partitions have none.
sub join_few_keys
{
	my ($self, $depth) = @_;
	my $input = $self->relation(int rand $depth);
	my $first = pick(10, 15, 88, 199, int rand $DISTINCT_KEYS);
	my $width = pick(0, 2, 2, 60);
	my $few = {
		sql => "SELECT * FROM ($input->{sql}) ${\ $self->alias } WHERE n BETWEEN $first AND $first + $width",
		rows => $input->{rows} * ($width + 1) / $DISTINCT_KEYS,
	};

	return $self->join_pair($self->table_scan(chance(0.3), $self->{partitioned}), $few,
		pick(qw(INNER INNER EXISTS RIGHT)), chance(0.8) ? 0 : (0, 1));
}

sub any_join
{
	my ($self, $depth) = @_;
	my $make = pick((\&join_relations) x 10, \&look_up, \&join_window, \&join_shared_cte,
		(\&join_few_keys) x ($self->{partitioned} ? 40 : 0));

	return $self->$make($depth);
}

sub union_all
{
	my ($self, $depth) = @_;

	return $self->append(map { $self->relation($depth - 1) } 0, 1);
}

sub append
{
	my ($self, @arms) = @_;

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
		map({ { rows => $input->{rows}, sql => $_ } }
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
		map({ { rows => $input->{rows}, sql => $_, groups => 1 } }
			("$grouped $KEYS") x 2,
			"$grouped $KEYS HAVING count(*) < 4",
			"SELECT hashtextextended(min(id)::text, grouping($KEYS)) / 4 AS id, count(*)::int AS n,"
			  . " $KEYS $from GROUP BY ROLLUP ($KEYS)",
			"SELECT DISTINCT * $from",
			"SELECT * $from " . pick(qw(UNION INTERSECT EXCEPT)) . " SELECT * $from WHERE n % 3 = 0",
		));
}

# A CTE is kept for other parts of the query to read again.
sub define_cte
{
	my ($self, $depth, $how) = @_;
	my $input = $self->relation($depth - 1);
	my $name = $self->alias;

	push @{ $self->{ctes} },
	  { rows => $input->{rows}, sql => "SELECT * FROM $name", definition => "$name AS $how ($input->{sql})" };
	return $self->{ctes}[-1];
}

sub cte
{
	my ($self, $depth) = @_;
	my $ctes = $self->{ctes};

	$self->define_cte($depth, pick('MATERIALIZED', 'MATERIALIZED', 'NOT MATERIALIZED')) if !@$ctes || chance(0.3);
	return pick(@$ctes);
}

sub relation
{
	my ($self, $depth) = @_;
	my $make = $depth <= 0 ? \&scan
	  : pick(\&scan, (\&any_join) x 5, (\&wrap) x 4, \&union_all, \&cte);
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
	my $join = $self->any_join(pick(1, 1, 1, 2, 2, 2, $self->{method} eq 'nestloop' ? 1 : 3));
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

# Only a plain loop on an indexed key is likely to be left to workers.
sub parallel_loop
{
	my ($self) = @_;
	my $slot = (grep({ $self->{slots}[$_]{indexed} } 0, 1), 0)[0];
	my $join = $self->join_pair($self->scan, $self->table_scan(1), pick(qw(INNER LEFT EXISTS), 'NOT EXISTS'), $slot);

	return "SELECT count(*), sum(hashtext(ROW(id, n, $KEYS)::text)) FROM ($join->{sql}) top";
}

sub modification
{
	my ($self) = @_;
	my ($table, $rows) = @{ pick(@{ $self->{tables} }) }{qw(name rows)};
	my $input = $self->relation(pick(0, 1, 2));

	$input = $self->thin_out($input, { table_rows => $rows }, 0) if $self->{method} eq 'nestloop';

	my $source = '(' . $self->with_ctes($input->{sql}) . ') s';
	my $on = $self->column(0, 't') . ' = s.k0';

	return pick(
		"UPDATE $table t SET n = t.n + 1, dense_1 = t.dense_1 + 50 FROM $source WHERE $on RETURNING t.id, t.n, t.dense_1",
		"DELETE FROM $table t USING $source WHERE $on RETURNING t.id, t.tableoid, t.ctid",
		"SELECT t.id, t.ctid, t.xmin FROM $table t JOIN $source ON $on FOR UPDATE OF t",
		"INSERT INTO $table (id, n) SELECT -t.id, s.n FROM $table t JOIN $source ON $on AND s.id % 5 < 1 RETURNING id, n");
}

# Returns the kind of a query, and its text.
sub query
{
	my ($self) = @_;
	my $kind = pick(('serial') x 7, ('parallel') x 3, ('rescan') x 4, 'cursor', ('modification') x 2);

	return ($kind,
		  $kind eq 'rescan' ? $self->rescanned_join
		: $kind eq 'modification' ? $self->modification
		: $kind eq 'parallel' && $self->{method} eq 'nestloop' && chance(0.6) ? $self->parallel_loop
		: $self->select_join($kind ne 'cursor'));
}

# Settings that lead the planner to other plans.
sub settings
{
	my ($self, $kind) = @_;
	my %on = (
		'bloomfilter.enable_key_scans' => 0.9,
		'bloomfilter.enable_gates' => 0.9,
		'bloomfilter.enable_join_costing' => 0.5,
		parallel_leader_participation => $self->{method} eq 'nestloop' ? 0.2 : 0.6,
		enable_hashjoin => 0.1,
		enable_mergejoin => 0.1,
		enable_nestloop => 0.15,
		"enable_$self->{method}" => 1);
	my %seldom = (
		work_mem => '64kB',
		hash_mem_multiplier => 1,
		join_collapse_limit => 1,
		from_collapse_limit => 1,
		random_page_cost => 0.5,
		enable_partitionwise_join => 'on',
		enable_partitionwise_aggregate => 'on',
		'bloomfilter.enable_simd' => 'off',
		map { ("enable_$_" => 'off') } qw(hashagg sort indexscan memoize parallel_hash parallel_append));

	return (
		(map { "$_ = " . (chance($on{$_}) ? 'on' : 'off') } sort keys %on),
		(map { "$_ = '$seldom{$_}'" } grep { chance(0.2) } sort keys %seldom),
		($self->{method} eq 'nestloop' && chance(0.7) ? 'random_page_cost = 0.1' : ()),
		(chance(0.15) ? 'enable_seqscan = off' : ()),
		'max_parallel_workers_per_gather = ' . ($kind eq 'parallel' || chance(0.05) ? 2 : 0));
}

1;
