-- Loads the old library, waits for the new files, and runs a parallel join.
CREATE TABLE live_facts AS SELECT i % 10000 AS k FROM generate_series(1, 500000) i;
CREATE TABLE live_keys AS SELECT i AS k, i % 100 AS kind FROM generate_series(1, 10000) i;
ANALYZE live_facts, live_keys;
SET parallel_setup_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;

SELECT pg_advisory_lock(1);
DO $$
BEGIN
	WHILE NOT EXISTS (SELECT FROM pg_class WHERE relname = 'swapped') LOOP
		PERFORM pg_sleep(0.1);
	END LOOP;
END $$;

SELECT count(*) FROM live_facts JOIN live_keys USING (k) WHERE kind = 1;
