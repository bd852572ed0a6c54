# Reads from a plan that has been run which kinds of filter did some good.
package PlanFeatures;

use strict;
use warnings;

use JSON::PP;
use List::Util qw(any first sum0 uniq);

# Keys as EXPLAIN prints them.  Only the page path takes shortcuts.
my %SHORTCUTS = (
	'a key cast to date' => qr/(instant|moment)_\d\)::date/,
	'a key from date_trunc' => qr/date_trunc/,
	'an integer key cast to text' => qr/(dense|extreme)_\d\)::(text|character varying)/,
	'a uuid key cast to text' => qr/^(?!.*lower).*uuid_0\)::(text|character varying)/,
	'a JSON field as text' => qr/->> '\w'::text\)(?!\)::)/,
	'a JSON field as an integer' => qr/->> '\w'::text\)\)::(integer|bigint)/);
my %KEYS = (
	'an expression that cannot fail' => qr/^(?!.* \+ ).*( % |COALESCE)/,
	'an expression that can fail' => qr/ \+ /,
	'a money key' => qr/money_/,
	'a bit key' => qr/bit_/);

my %GATED_JOINS = (Inner => 'an inner', Left => 'a left', Semi => 'a semi', Anti => 'an anti');

# SQL that creates outline(), which cuts a plan down to what is quick to parse.
sub prelude
{
	return <<'SQL';
CREATE FUNCTION outline(node jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
	RETURN jsonb_strip_nulls(jsonb_build_object(
		'type', coalesce(node -> 'Custom Plan Provider', node -> 'Node Type'),
		'role', node -> 'Parent Relationship',
		'name', node -> 'Subplan Name',
		'join', node -> 'Join Type',
		'alias', node -> 'Alias',
		'cte', node -> 'CTE Name',
		'path', node -> 'Bloom Path',
		'keys', node -> 'Bloom Key',
		'sources', node -> 'Bloom Key Scan',
		'skipped', node -> 'Look-ups Skipped',
		'partitions', node -> 'Partitions Skipped',
		'pages', node -> 'Pages Skipped',
		'indexes', node -> 'Bloom Index',
		'sent', node -> 'Filter Size',
		'exact', node -> 'Exact Heap Blocks',
		'lossy', node -> 'Lossy Heap Blocks',
		'batched', nullif(node @@ '$."Batched Quals"[*].Removed > 0', false),
		'useful', nullif(jsonb_path_query_array(node, '$."Bloom Filters"[*] ? (@.Removed > 0).Key'), '[]'),
		'workers', nullif(jsonb_path_query_array(node, '$.Workers[*]."Actual Loops"'), '[]'),
		'times', substring(concat(node ->> 'Merge Cond', node ->> 'Join Filter', node ->> 'Index Cond')
						   FROM '\w+\.(?:date|moment)_\d = \w+\.(?:date|moment)_\d'),
		'children', (SELECT jsonb_agg(outline(child)) FROM jsonb_array_elements(node -> 'Plans') child)));
END $$;
SQL
}

sub children { my ($node) = @_; return @{ $node->{children} // [] }; }
sub subtree { my ($node) = @_; return ($node, map { subtree($_) } children($node)); }
sub is_side { my ($node) = @_; return $node->{role} =~ /^(Outer|Inner)$/; }
sub worker_loops { my ($node) = @_; return sum0(@{ $node->{workers} // [] }); }

# Does the node read the table of this alias, or a partition of it?
sub reads
{
	my ($plan, $top, $alias) = @_;

	return any {
		($_->{alias} // '') =~ /^\Q$alias\E(_\d+)?$/
		  || ($_->{cte} && reads($plan, $plan->{subplans}{"CTE $_->{cte}"}, $alias))
	} subtree($top);
}

sub join_of_key_scan
{
	my ($join, $side, $other, $source) = @_;
	my ($inner) = $other->{type} eq 'Memoize' ? children($other) : $other;

	return 'a key scan into a merge join' if $join->{type} eq 'Merge Join';
	return $side->{role} eq 'Inner' ? 'a key scan into a build side' : () if $join->{type} eq 'Hash Join';
	return 'a look-up gate\'s set on the outer side'
	  if $inner->{type} eq 'BloomGate' && any { $_ eq $source } @{ $inner->{sources} // [] };
	return 'a key scan into a nested loop';
}

# Climbs from a scan to the join whose other side the key scan reads.
sub key_scan_features
{
	my ($plan, $source, $node, @ancestors) = @_;
	my ($alias) = $source =~ /^(\w+)/;
	my @features = $source =~ /\(by / ? 'a key scan by a chain' : ();

	for my $parent (@ancestors)
	{
		if (my ($cte) = ($node->{name} // '') =~ /^CTE (.*)/)
		{
			return @features, $plan->{readers}{$cte} > 1 ? 'a key scan into a shared CTE' : ();
		}

		my $other = $parent->{join} && first { $_ != $node && is_side($_) } children($parent);

		return @features, join_of_key_scan($parent, $node, $other, $source)
		  if $other && reads($plan, $other, $alias);
		push @features, 'a key scan beneath a Gather' if $parent->{type} =~ /^Gather/;
		push @features, 'a key scan through a window' if $parent->{type} eq 'WindowAgg';
		$node = $parent;
	}
	return;
}

sub key_features
{
	my ($plan, $key) = @_;

	return ('a filter', (grep { $key =~ $KEYS{$_} } keys %KEYS),
		(any { $plan->{mixed_times}{$_} } $key =~ /(\w+\.\w+)/g) ? 'keys of two types of time' : ());
}

# A key scan gets the credit only where EXPLAIN leaves no doubt whose it is.
sub source_features
{
	my ($plan, $scan, @ancestors) = @_;
	my ($keys, $sources) = ($scan->{keys}, $scan->{sources});
	my %idle;

	return 'a hash join\'s build' if !$sources;
	return if @$sources != @$keys;
	$idle{$_}++ for @$keys;
	$idle{$_}-- for @{ $scan->{useful} };
	return map { key_scan_features($plan, $sources->[$_], $scan, @ancestors) }
	  grep { !$idle{ $keys->[$_] } } 0 .. $#$keys;
}

sub scan_features
{
	my ($plan, $scan, @ancestors) = @_;
	my @features = (
		$scan->{batched} ? 'batched quals' : (),
		map { "$_ bitmaps" } grep { $scan->{$_} } qw(exact lossy));

	return @features if !$scan->{useful};

	my $alias = $scan->{alias} // (children($scan))[-1]{alias} // '';

	push @features, 'the row path' if $scan->{path} eq 'row';
	push @features, 'a scan behind a policy' if $alias =~ /^policed/;
	push @features, 'a scan behind a barrier view' if $alias =~ /^barred/;
	for my $key (@{ $scan->{useful} })
	{
		push @features, key_features($plan, $key);
		push @features, grep { $key =~ $SHORTCUTS{$_} } keys %SHORTCUTS if $scan->{path} eq 'page';
	}
	return @features, source_features($plan, $scan, @ancestors);
}

# The name of a BRIN index begins with that of its first two columns.
sub skip_features
{
	my ($scan, @ancestors) = @_;
	my @kinds = uniq map { /dense_1_dense_2|date_0_timestamptz_0/ ? 'BRIN' : 'a B-tree' } @{ $scan->{indexes} // [] };
	my $is_parallel = any { $_->{type} =~ /^Gather/ } @ancestors;

	return (
		$scan->{partitions} ? ('a filter', 'skipped partitions', $is_parallel ? 'skipped partitions in parallel' : ()) : (),
		$scan->{pages} ? ('a filter', @kinds == 1 ? "pages skipped by $kinds[0]" : ()) : ());
}

sub gate_features
{
	my ($plan, $gate, @ancestors) = @_;
	my $child = (children($gate))[-1];
	my @features = key_features($plan, $gate->{keys}[0]);
	my $loop = first { $_->{type} ne 'Memoize' } @ancestors;
	my $runner = first { $_->{role} && $_->{role} =~ /^(Inner|SubPlan)$/ } $gate, @ancestors;

	return @features, 'a replay gate' if !$gate->{sources};
	push @features, "a look-up gate in $GATED_JOINS{ $loop->{join} } join"
	  if $loop->{type} eq 'Nested Loop' && $runner->{role} eq 'Inner';
	push @features, 'a look-up gate in a subplan' if $runner && $runner->{role} eq 'SubPlan';
	push @features, 'a look-up gate on several columns'
	  if $gate->{keys}[0] =~ s/(?<=.)(\((?:[^()]|(?1))*\))//gr =~ /^\(.*, /;
	push @features, 'a look-up gate on partitions' if $gate->{sources}[0] =~ / more$/;
	push @features, 'a look-up gate in a worker' if worker_loops($gate) > worker_loops($child);
	return @features;
}

sub features
{
	my ($plan, $node, @ancestors) = @_;

	return (
		$node->{type} eq 'BloomScan' ? scan_features($plan, $node, @ancestors) : (),
		skip_features($node, @ancestors),
		$node->{sent} ? ('a filter', 'a filter that was sent to a shard') : (),
		$node->{skipped} ? gate_features($plan, $node, @ancestors) : (),
		map { features($plan, $_, $node, @ancestors) } children($node));
}

# The names of the features, given what outline() returned.
sub of_outline
{
	my ($json) = @_;
	my $root = decode_json($json);
	my %plan;

	for my $node (subtree($root))
	{
		my @times = split / = /, $node->{times} // '';

		$plan{subplans}{ $node->{name} } = $node if $node->{name};
		$plan{readers}{ $node->{cte} }++ if $node->{cte};
		@{ $plan{mixed_times} }{@times} = (1, 1) if uniq(map { s/.*\.//r } @times) > 1;
	}
	return uniq features(\%plan, $root);
}

1;
