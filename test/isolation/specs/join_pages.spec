# On every page, rows that a snapshot sees alternate with rows of transactions
# that were running when it was taken.  Those stay unseen once they are marked
# as committed.

setup
{
	CREATE TABLE fact (id int, k int, writer text) WITH (fillfactor = 30, autovacuum_enabled = off);
	INSERT INTO fact SELECT id, id % 10, 'first' FROM generate_series(1, 3000) id;
	CREATE TABLE dim (k) AS VALUES (1), (2);
	ANALYZE fact, dim;
	CREATE VIEW joined AS
		SELECT writer, count(*), sum(id) FROM fact JOIN dim USING (k) GROUP BY 1 ORDER BY 1;
}

teardown { DROP VIEW joined; DROP TABLE fact, dim; }

session reader
setup
{
	LOAD 'bloomfilter';
	SET bloomfilter.min_probe_rows = 0;
	SET enable_mergejoin = off;
	SET enable_nestloop = off;
	SET min_parallel_table_scan_size = 0;
	SET parallel_setup_cost = 0;
	SET parallel_tuple_cost = 0;
}
step start { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step serial { SET max_parallel_workers_per_gather = 0; TABLE joined; }
step parallel { SET max_parallel_workers_per_gather = 2; TABLE joined; }
step finish { COMMIT; }

session slow
step slow_update { BEGIN; UPDATE fact SET writer = 'slow' WHERE id % 3 = 1; }
step slow_commit { COMMIT; }

session quick
step quick_update { UPDATE fact SET writer = 'quick' WHERE id % 3 = 2; }
step set_hints { SELECT count(*) FROM fact; }

permutation slow_update quick_update start serial parallel slow_commit set_hints serial parallel finish serial
