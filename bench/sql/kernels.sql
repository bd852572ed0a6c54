CREATE FUNCTION pg_temp.kernel_create(contender text, keys bigint, rate float8,
                                      bits bigint, hashes int)
RETURNS bigint STRICT LANGUAGE C AS ':module';

CREATE FUNCTION pg_temp.kernel_time(adding boolean, first bigint, count bigint)
RETURNS float8 STRICT LANGUAGE C AS ':module';

CREATE FUNCTION pg_temp.kernel_passed() RETURNS bigint LANGUAGE C AS ':module';
