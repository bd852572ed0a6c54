# A partition's bounds, and a BRIN summary, need not hold for the rows that an
# older snapshot sees.

setup
{
	CREATE TABLE fact (k int) PARTITION BY LIST (k);
	CREATE TABLE fact_first PARTITION OF fact FOR VALUES IN (0);
	CREATE TABLE fact_rest PARTITION OF fact DEFAULT;
	CREATE TABLE loose (k int);
	INSERT INTO fact SELECT generate_series(1, 100) % 4;
	INSERT INTO loose VALUES (2), (7);
	CREATE TABLE dim (k) AS VALUES (2);
	CREATE TABLE ranges (k int) WITH (fillfactor = 30, autovacuum_enabled = off);
	CREATE INDEX ranges_k ON ranges USING brin (k) WITH (pages_per_range = 1);
	INSERT INTO ranges SELECT generate_series(-300, 300);
	ANALYZE fact, dim, ranges;
}

teardown { DROP TABLE IF EXISTS fact, dim, loose, ranges; }

session reader
setup
{
	LOAD 'bloomfilter';
	SET bloomfilter.min_probe_rows = 0;
	SET enable_mergejoin = off;
	SET enable_nestloop = off;
}
step snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM dim; }
step count { SELECT count(*) FROM fact JOIN dim USING (k); }
step count_ranges { SELECT count(*) FROM ranges JOIN dim USING (k); }
teardown { COMMIT; }

session writer
step split_default
{
	DELETE FROM fact WHERE k = 2;
	CREATE TABLE fact_two PARTITION OF fact FOR VALUES IN (2);
}
step attach
{
	DELETE FROM loose WHERE k = 2;
	ALTER TABLE fact ATTACH PARTITION loose FOR VALUES IN (7);
}
step move { UPDATE ranges SET k = 1000 WHERE abs(k) < 100; }
step summarize { SELECT brin_summarize_new_values('ranges_k') > 0 AS summarized; }

permutation snapshot split_default count
permutation snapshot attach count
permutation snapshot move summarize count_ranges
