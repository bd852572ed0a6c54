# A scan that has stopped in the middle of a page keeps its rows, while another
# session changes the table and prunes it.

setup
{
	CREATE TABLE fact WITH (fillfactor = 70) AS
		SELECT id, id % 50 AS k, 'old' AS note FROM generate_series(1, 400) id;
	CREATE TABLE dim (k) AS VALUES (10);
	ANALYZE fact, dim;
}
setup { DELETE FROM fact WHERE id % 50 < 10; }

teardown { DROP TABLE fact, dim; }

session reader
setup
{
	LOAD 'bloomfilter';
	SET bloomfilter.min_probe_rows = 0;
	SET enable_mergejoin = off;
	SET enable_nestloop = off;
	BEGIN;
	DECLARE c NO SCROLL CURSOR FOR SELECT id, note FROM fact JOIN dim USING (k);
}
step fetch_two { FETCH 2 FROM c; }
step fetch_rest { FETCH ALL FROM c; }
step join_again { SELECT id, note FROM fact JOIN dim USING (k) WHERE id < 200 ORDER BY id; }
teardown { COMMIT; }

session writer
step change { UPDATE fact SET k = k - 1, note = 'new'; }
step vacuum { VACUUM (TRUNCATE off) fact; }

permutation fetch_two change vacuum fetch_rest join_again
