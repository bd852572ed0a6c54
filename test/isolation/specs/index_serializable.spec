# Two transactions each find a key absent, and insert it.  One must fail,
# whichever way they asked.

setup
{
	CREATE TABLE hosts (name text);
	CREATE INDEX by_name ON hosts USING bloomfilter (name);
}

teardown { DROP TABLE hosts; }

session a
setup { BEGIN ISOLATION LEVEL SERIALIZABLE; SET LOCAL enable_seqscan = off; }
step a_contains { SELECT bloom_index_contains('by_name', 'new'); }
step a_filter { SELECT bloom_index_filter('by_name') @> 'new' AS found; }
step a_scan { SELECT count(*) FROM hosts WHERE name = 'new'; }
step a_insert { INSERT INTO hosts VALUES ('new'); }
step a_commit { COMMIT; }

session b
setup { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_contains { SELECT bloom_index_contains('by_name', 'new'); }
step b_insert { INSERT INTO hosts VALUES ('new'); }
step b_commit { COMMIT; }

permutation a_contains b_contains a_insert b_insert a_commit b_commit
permutation a_filter b_contains a_insert b_insert a_commit b_commit
permutation a_scan b_contains a_insert b_insert a_commit b_commit
