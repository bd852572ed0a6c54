# A filtered scan has read the rows that it removes, as far as SERIALIZABLE is
# concerned.  One transaction joins and then writes a total; the other reads the
# total and gives a removed row a key that matches.  One of them must fail,
# whether the row is written before the scan or after it.

setup
{
	CREATE TABLE fact AS SELECT id, id AS k FROM generate_series(1, 2000) id;
	CREATE TABLE dim (k) AS VALUES (10), (20);
	CREATE TABLE total (n) AS VALUES (0);
}
setup { VACUUM ANALYZE fact, dim; }

teardown { DROP TABLE fact, dim, total; }

session joiner
setup
{
	BEGIN ISOLATION LEVEL SERIALIZABLE;
	LOAD 'bloomfilter';
	SET bloomfilter.min_probe_rows = 0;
	SET enable_mergejoin = off;
	SET enable_nestloop = off;
}
step filtered
{
	DO $$
	DECLARE
		plan jsonb;
	BEGIN
		EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) SELECT count(*) FROM fact JOIN dim USING (k)' INTO plan;
		RAISE NOTICE 'removed rows: %', plan @? '$.**."Rows Removed by Bloom Filter" ? (@ > 1000)';
	END $$;
}
step join { SELECT count(*) FROM fact JOIN dim USING (k); }
step by_hand { SELECT count(*) FROM fact WHERE k <@ (SELECT bloom_agg(k, 1e-9) FROM dim); }
step write_total { UPDATE total SET n = 2; }
step commit_joiner { COMMIT; }

session writer
setup { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step read_total { SELECT n FROM total; }
step make_match { UPDATE fact SET k = 10 WHERE id = 1500; }
step delete_other { DELETE FROM fact WHERE id = 1500; }
step insert_other { INSERT INTO fact VALUES (2001, 2001); }
step commit_writer { COMMIT; }

permutation filtered commit_joiner commit_writer
permutation join read_total make_match write_total commit_joiner commit_writer
permutation read_total make_match join write_total commit_joiner commit_writer
permutation read_total make_match by_hand write_total commit_joiner commit_writer

# As on the stock server, so must one when no version of the row matches.
permutation read_total delete_other join write_total commit_joiner commit_writer
permutation read_total insert_other join write_total commit_joiner commit_writer
