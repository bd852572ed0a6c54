# An index never denies a row that an old snapshot sees, and a call that lasts
# through several snapshots learns of the rows that each one adds.

setup
{
	CREATE TABLE hosts (id int PRIMARY KEY, name text) WITH (autovacuum_enabled = off);
	INSERT INTO hosts VALUES (1, 'first'), (2, 'second');

	-- One call site, which has copied the index by the time it is called again.
	CREATE FUNCTION holds(key text) RETURNS bool LANGUAGE plpgsql AS $$
	DECLARE
		found bool;
	BEGIN
		FOR turn IN 1..100 LOOP
			found := bloom_index_contains('by_name', key) AND bloom_index_filter('by_name') @> key;
		END LOOP;
		RETURN found;
	END $$;
}

teardown
{
	DROP TABLE hosts;
	DROP FUNCTION holds;
}

session reader
setup { SET enable_seqscan = off; }
step old_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS begun; }
step begin { BEGIN; }
step find { SELECT id FROM hosts WHERE name = 'first'; }
step ask { SELECT holds('first'); }
step ask_late { SELECT holds('late 50000'); }
step commit { COMMIT; }

session writer
step delete { DELETE FROM hosts WHERE id = 1; }
step rename { UPDATE hosts SET name = 'renamed' WHERE id = 1; }
step create { CREATE INDEX by_name ON hosts USING bloomfilter (name) WITH (rate = 1e-6); }
step concurrently { CREATE INDEX CONCURRENTLY by_name ON hosts USING bloomfilter (name) WITH (rate = 1e-6); }
step reindex { REINDEX INDEX by_name; }
step grow { INSERT INTO hosts SELECT i, 'late ' || i FROM generate_series(3, 50000) i; }

session other
step start_insert { BEGIN; INSERT INTO hosts VALUES (50000, 'late 50000'); }
step end_insert { COMMIT; }

# A row that was deleted or changed before a build.
permutation old_snapshot delete create find ask commit ask
permutation create old_snapshot rename reindex find ask commit

# A HOT update before the index existed leaves it without the old key.
permutation old_snapshot rename create find ask commit

# A concurrent build is refused until it is valid, and has the rows that came meanwhile.
permutation start_insert concurrently ask_late end_insert ask_late

permutation create begin ask_late grow ask_late commit
