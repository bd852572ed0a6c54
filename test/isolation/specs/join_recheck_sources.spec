# EvalPlanQual with key scans and gates.  Their sets are of the statement's
# snapshot, and must not be held against a row's newer version.  Each statement
# runs once with them and once without, and gives the same rows.

setup
{
	CREATE TABLE fact AS SELECT id, id AS k, 0 AS n FROM generate_series(1, 2000) id;
	CREATE TABLE dim (k, bonus) AS VALUES (10, 1), (20, 2), (1000, 3), (1990, 4);
	CREATE TABLE indexed AS TABLE dim UNION ALL SELECT -i, 0 FROM generate_series(1, 5000) i;
	CREATE INDEX ON indexed (k);
	ANALYZE fact, dim, indexed;
}

teardown { DROP TABLE fact, dim, indexed; }

session writer
setup { BEGIN; }
step move_both
{
	UPDATE fact SET k = 5555, n = 100 WHERE id = 1000;
	UPDATE dim SET k = 5555 WHERE k = 1000;
	UPDATE indexed SET k = 5555 WHERE k = 1000;
}
step move_fact
{
	UPDATE fact SET k = 11 WHERE id = 20;
	UPDATE fact SET n = 100 WHERE id = 1000;
}
step commit { COMMIT; }

session joiner
setup
{
	LOAD 'bloomfilter';
	SET bloomfilter.min_probe_rows = 0;
	SET bloomfilter.enable_join_filters = on;
	SET enable_hashjoin = off;
	SET enable_bitmapscan = off;
	SET enable_memoize = off;
	SET jit = off;
	DO $$ BEGIN PERFORM bloom_join_stats_reset(); END $$;
}
step stock { SET bloomfilter.enable_join_filters = off; }
step merge { SET enable_mergejoin = on; SET enable_nestloop = off; }
step loop { SET enable_mergejoin = off; SET enable_nestloop = on; SET bloomfilter.enable_key_scans = off; }
step lock_join { SELECT id, k, n, bonus FROM fact JOIN dim USING (k) FOR UPDATE; }
step update_join { UPDATE fact f SET n = n + bonus FROM dim d WHERE d.k = f.k RETURNING id, f.k, n; }
step lock_lookup
{
	SELECT id, f.k, n, bonus FROM fact f JOIN indexed USING (k) FOR UPDATE;
}
step update_lookup
{
	UPDATE fact f SET n = n + 1 WHERE (SELECT true FROM indexed i WHERE i.k = f.k) RETURNING id, k, n;
}
step used { SELECT key_scans > 0 AS key_scans, lookups_checked > 0 AS gates FROM bloom_join_stats; }
teardown { RESET bloomfilter.enable_key_scans; }

# Key scans.
permutation merge move_both lock_join commit used
permutation merge stock move_both lock_join commit
permutation merge move_fact update_join commit used
permutation merge stock move_fact update_join commit

# Look-up gates.
permutation loop move_both lock_lookup commit used
permutation loop stock move_both lock_lookup commit
permutation loop move_fact update_lookup commit used
permutation loop stock move_fact update_lookup commit

# Replay gates.
permutation loop move_both lock_join commit used
permutation loop stock move_both lock_join commit
permutation loop move_fact update_join commit used
permutation loop stock move_fact update_join commit
