# A row that changed under a statement is checked again in a second copy of the
# plan (EvalPlanQual).  That copy must see the new row, and must leave the live
# filter alone: the rows on later pages still have to pass it.

setup
{
	CREATE TABLE fact AS SELECT id, id AS k, 0 AS n FROM generate_series(1, 2000) id;
	CREATE INDEX ON fact (id);
	CREATE TABLE dim (k, bonus) AS VALUES (10, 1), (20, 2), (1000, 3), (1990, 4);
	ANALYZE fact, dim;
	CREATE FUNCTION is_filtered(query text) RETURNS bool LANGUAGE plpgsql AS $$
	DECLARE
		plan text;
	BEGIN
		EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
		RETURN plan LIKE '%BloomScan%';
	END $$;
}

teardown
{
	DROP TABLE fact, dim;
	DROP FUNCTION is_filtered;
}

session writer
setup { BEGIN; }
step keep_key { UPDATE fact SET n = 100 WHERE id IN (10, 1000); }
step lose_key { UPDATE fact SET k = 11 WHERE id = 10; }
step swap_key { UPDATE fact SET k = 20 WHERE id = 10; }
step fail_qual { UPDATE fact SET id = -id WHERE id = 10; }
step remove_row { DELETE FROM fact WHERE id = 10; }
step change_dim { UPDATE dim SET bonus = 50 WHERE k = 20; }
step commit { COMMIT; }

session joiner
setup
{
	LOAD 'bloomfilter';
	SET bloomfilter.min_probe_rows = 0;
	SET enable_mergejoin = off;
	SET enable_nestloop = off;
	SET enable_bitmapscan = off;
	SET jit = off;
	RESET enable_seqscan;
	RESET enable_indexscan;
	DEALLOCATE ALL;
	PREPARE update_join AS
		UPDATE fact f SET n = n + bonus FROM dim d WHERE d.k = f.k AND id > 0 RETURNING id, f.k, n;
	PREPARE delete_join AS
		DELETE FROM fact WHERE k IN (SELECT k FROM dim) RETURNING id, k, n;
	PREPARE lock_join AS
		SELECT id, k, n, bonus FROM fact JOIN dim USING (k) FOR UPDATE;
	PREPARE update_by_hand AS
		UPDATE fact SET n = n + 1 WHERE k <@ (SELECT bloom_agg(k, 1e-9) FROM dim) RETURNING id, k, n;
}
step use_index { SET enable_seqscan = off; }
step use_bitmap { SET enable_seqscan = off; SET enable_indexscan = off; SET enable_bitmapscan = on; }
step filtered
{
	SELECT name, is_filtered('EXECUTE ' || name) FROM pg_prepared_statements ORDER BY name;
}
step update_join { EXECUTE update_join; }
step delete_join { EXECUTE delete_join; }
step lock_join { EXECUTE lock_join; }
step update_by_hand { EXECUTE update_by_hand; }

permutation filtered commit
permutation keep_key update_join commit
permutation lose_key update_join commit
permutation swap_key update_join commit
permutation remove_row update_join commit
permutation keep_key delete_join commit
permutation keep_key lock_join commit
permutation change_dim lock_join commit
permutation use_index keep_key update_join commit
permutation fail_qual update_join commit
permutation use_bitmap keep_key update_join commit
permutation use_bitmap fail_qual update_join commit
permutation keep_key update_by_hand commit
permutation lose_key update_by_hand commit
permutation swap_key update_by_hand commit
