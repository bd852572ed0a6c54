# Filters beside another extension's table access method and plan node.
use strict;
use warnings;

use JoinServer;
use Test::More;

my $node = JoinServer::start('strangers', 'session_preload_libraries = strangers');

sub sql { my ($sql) = @_; return $node->safe_psql('postgres', $sql); }

# The number of rows, the filtered scans, and the path of each.
sub outcome
{
	my ($query) = @_;

	return sql(<<"SQL");
SELECT answer, filtered, (SELECT string_agg(n ->> 'Bloom Path', ' ') FROM nodes(query) n)
FROM compare(\$\$$query\$\$), (VALUES (\$\$$query\$\$)) q (query)
SQL
}

sql(<<'SQL');
CREATE EXTENSION bloomfilter;
CREATE FUNCTION odd_rows_handler(internal) RETURNS table_am_handler LANGUAGE c AS 'strangers';
CREATE ACCESS METHOD odd_rows TYPE TABLE HANDLER odd_rows_handler;
CREATE TABLE fact (id int, k int) PARTITION BY RANGE (id);
CREATE TABLE usual PARTITION OF fact FOR VALUES FROM (1) TO (2501);
CREATE TABLE odd PARTITION OF fact DEFAULT USING odd_rows;
INSERT INTO fact SELECT id, id % 500 FROM generate_series(1, 5000) id;
CREATE TABLE dim AS SELECT generate_series(0, 475, 25) AS k;
CREATE TABLE opaque AS TABLE dim;
ANALYZE fact, dim, opaque;
SQL

is(outcome('SELECT count(*) FROM odd JOIN dim USING (k)'), '(50)|odd|row', 'a table that is no heap takes the row path');
is(outcome('SELECT count(*) FROM fact f JOIN dim USING (k)'), '(150)|f_1 f_2|page row', 'and so does such a partition');
is(outcome('SELECT count(*) FROM odd WHERE k <@ (SELECT bloom_agg(k, 1e-9) FROM dim)'),
	'(50)|none|', 'a hand-written test on it is left to the operator');

my $keys = 'TABLE dim UNION ALL TABLE';

is(outcome("SELECT count(*) FROM usual JOIN ($keys dim) d USING (k)"), '(200)|usual|page', 'a join of known nodes is filtered');
is(outcome("SELECT count(*) FROM usual JOIN ($keys opaque) d USING (k)"), '(100)|none|', 'one with an unknown node is not');

$node->stop;
done_testing();
