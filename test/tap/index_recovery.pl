# An index holds every row after a crash, on a standby and on a subscriber, and
# damage to its pages is an error.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use TestServer qw(start_server);

my $primary = start_server('primary', 'wal_level = logical', 'max_wal_senders = 5', 'wal_keep_size = 1GB');
my $table = <<'SQL';
CREATE TABLE hosts (id int PRIMARY KEY, name text);
CREATE INDEX usual ON hosts USING bloomfilter (name) WITH (rate = 0.001);
CREATE INDEX strict ON hosts USING bloomfilter (id) WITH (rate = 1e-9);
SQL

$primary->safe_psql('postgres', $table . <<'SQL');
CREATE UNLOGGED TABLE scratch AS SELECT 1 AS id;
CREATE INDEX unlogged ON scratch USING bloomfilter (id);
SQL
$primary->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($primary, 'base', has_streaming => 1);
$standby->start;

sub load
{
	my ($first, $last) = @_;

	return "INSERT INTO hosts SELECT i, 'host ' || i FROM generate_series($first, $last) i;";
}

sub holds_all
{
	my ($node, $rows, $name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is($node->safe_psql('postgres', <<'SQL'), "$rows|$rows", $name);
SELECT count(*), count(*) FILTER (WHERE bloom_index_contains('usual', name) AND bloom_index_contains('strict', id))
FROM hosts
SQL
}

sub replay
{
	return $primary->wait_for_catchup($standby, 'replay', $primary->lsn('flush'));
}

my $bytes = q{SELECT md5(bloom_index_filter('usual')::bytea), md5(bloom_index_filter('strict')::bytea)};

# The standby compares each page that it has changed with the primary's.  That
# does not show a record's own bytes to be right, so some rows go without it.
$primary->safe_psql('postgres', 'SET wal_consistency_checking = generic;' . load(1, 1000));
$primary->safe_psql('postgres', load(1001, 30000));
replay();
holds_all($standby, 30000, 'a standby has every row');
is($standby->safe_psql('postgres', $bytes), $primary->safe_psql('postgres', $bytes), 'and the same bits');
is($standby->safe_psql('postgres', q{SELECT id FROM hosts WHERE name = 'host 29999'}), 29999, 'it scans the index');
like(($standby->psql('postgres', q{SELECT bloom_index_contains('unlogged', 1)}))[2],
	qr/It is unlogged/, 'it refuses an unlogged index');

# The crash comes in the middle of a load that has added layers.  A commit then
# depends on bits that only that load has set.
my $loader = $primary->background_psql('postgres');

$primary->safe_psql('postgres', 'CHECKPOINT');
$loader->query_safe('BEGIN;' . load(30001, 150000));
$primary->safe_psql('postgres', q{INSERT INTO hosts VALUES (0, 'host 150000')});
$primary->stop('immediate');
$loader->{run}->kill_kill;
$primary->start;
holds_all($primary, 30001, 'a crash loses no committed key');
$primary->safe_psql('postgres', load(200001, 400000));
holds_all($primary, 230001, 'the index grows on afterwards');
is($primary->safe_psql('postgres', <<'SQL'), 'f|t', 'an unlogged index starts afresh');
INSERT INTO scratch SELECT generate_series(2, 20000);
SELECT bloom_index_contains('unlogged', 1), bool_and(bloom_index_contains('unlogged', id)) FROM scratch;
SQL

$primary->safe_psql('postgres', 'REINDEX INDEX usual');
replay();
$standby->promote;
$standby->safe_psql('postgres', load(400001, 420000));
holds_all($standby, 250001, 'a promoted standby has every row');
$standby->stop;

my $subscriber = start_server('subscriber');
my $source = $primary->connstr('postgres') =~ s/'/''/gr;

$primary->safe_psql('postgres', 'TRUNCATE hosts; CREATE PUBLICATION everything FOR TABLE hosts;' . load(1, 10000));
$subscriber->safe_psql('postgres', "$table CREATE SUBSCRIPTION everything CONNECTION '$source' PUBLICATION everything");
$subscriber->poll_query_until('postgres', q{SELECT srsubstate = 'r' FROM pg_subscription_rel})
  or die 'the table was not copied';
$primary->safe_psql('postgres', load(10001, 30000) . q{UPDATE hosts SET name = upper(name) WHERE id % 9 = 0});
$primary->wait_for_catchup('everything');
holds_all($subscriber, 30000, 'a subscriber has every row');
$subscriber->stop;

# A page of zeroes passes the server's checks, and would deny its keys.
my $file = $primary->data_dir . '/' . $primary->safe_psql('postgres', q{SELECT pg_relation_filepath('usual')});
my $page_size = $primary->safe_psql('postgres', 'SHOW block_size');

$primary->stop;
open my $pages, '+<:raw', $file or die "$file: $!";
seek $pages, $page_size, 0;
print {$pages} "\0" x $page_size;
close $pages or die "$file: $!";
$primary->start;
like(
	($primary->psql('postgres', q{SELECT bloom_index_contains('usual', 'host 1')}))[2],
	qr/index "usual" contains corrupted page at block 1\b/,
	'a lost page is an error');
$primary->safe_psql('postgres', 'REINDEX INDEX usual');
holds_all($primary, 30000, 'and a REINDEX mends it');

done_testing();
