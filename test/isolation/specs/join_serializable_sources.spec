# Under SERIALIZABLE a key scan would lock its whole table, so it reads only
# tables that the query itself reads whole.  One transaction joins and then
# writes a total; the other reads the total and writes to a joined table.

setup
{
	CREATE TABLE probes AS SELECT i * 5 AS k FROM generate_series(1, 20) i;
	CREATE TABLE target AS SELECT i * 10 AS k, 0 AS n FROM generate_series(1, 20000) i;
	CREATE INDEX ON target (k);
	CREATE TABLE total (n) AS VALUES (0);
	ANALYZE probes, target;
}

teardown { DROP TABLE probes, target, total; }

session joiner
setup
{
	LOAD 'bloomfilter';
	SET bloomfilter.min_probe_rows = 0;
	SET enable_hashjoin = off;
	SET enable_nestloop = off;
	SET enable_bitmapscan = off;
	SET jit = off;
	DO $$ BEGIN PERFORM bloom_join_stats_reset(); END $$;
}
step serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step look_up { SELECT count((SELECT n FROM target t WHERE t.k = p.k)) FROM probes p; }
step by_index { SELECT count(p.k) FROM target t LEFT JOIN probes p USING (k) WHERE t.k <= 50; }
step by_whole { SELECT count(n) FROM probes p LEFT JOIN (SELECT * FROM target WHERE k <= 200 ORDER BY n) t USING (k); }
step used { SELECT key_scans FROM bloom_join_stats; }
step write_total { UPDATE total SET n = 2; }
step commit_joiner { COMMIT; }

session writer
setup { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT n FROM total; }
step write_far { INSERT INTO target VALUES (150001, 0); }
step write_match { INSERT INTO target VALUES (45, 0); }
step write_probe { INSERT INTO probes VALUES (110); }
step commit_writer { COMMIT; }

# At other levels, both queries have a key scan of target.
permutation repeatable look_up by_index used commit_joiner commit_writer

# A write far from what the index has read is no conflict.
permutation serializable look_up by_index used write_far write_total commit_joiner commit_writer

# One that a look-up would have found is, and so is one to a key scan's table.
permutation serializable look_up write_match write_total commit_joiner commit_writer
permutation serializable by_whole used write_probe write_total commit_joiner commit_writer
