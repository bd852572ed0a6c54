-- Rates, capacities and the limit on size.

SELECT bloom_agg(1, 1000000);
SELECT bloom_empty(0.6);
SELECT bloom_empty(0, 0.01);
SELECT bloom_empty(1e9, 0.01);
SELECT counting_bloom_empty(2e8, 0.01);
SELECT bloom_classic(0, 1);
SELECT bloom_classic(4194304001, 1);
SELECT bloom_classic(512, 0);
SELECT bloom_classic(512, 65);
SELECT bloom_classic(NULL, 1);
SELECT bloom_classic(512, NULL);

-- Every call checks them alike, whether or not there is a key.
CREATE FUNCTION pg_temp.outcome(expression text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE 'SELECT ' || expression;
  RETURN 'accepted';
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
  RETURN SQLSTATE || ' ' || regexp_replace(SQLERRM, '\d+ at this rate', 'N at this rate');
END $$;

SELECT rate, string_agg(DISTINCT pg_temp.outcome(format(call, rate)), '; ') AS outcome
FROM unnest('{1e-9,0.5,0,-0.1,9e-10,1e-300,0.51,1,2,NaN,Infinity,NULL}'::float8[]) rate,
     unnest(ARRAY['bloom_agg(1, %L)', 'bloom_agg(NULL::int, %L)', 'bloom_agg(1, 10, %L)',
                  'counting_bloom_agg(1, %L)', 'counting_bloom_agg(1, 10, %L)', 'bloom_empty(%L)',
                  'bloom_empty(10, %L)', 'counting_bloom_empty(10, %L)', 'bloom_size(10, %L)']) call
GROUP BY rate ORDER BY rate;

SELECT capacity, string_agg(DISTINCT pg_temp.outcome(format(call, capacity)), '; ') AS outcome
FROM unnest('{1,0.5,0,-1,1e9,4294967297,9223372036854775807,1e300,NaN,Infinity,NULL}'::float8[]) capacity,
     unnest(ARRAY['bloom_agg(1, %L, 0.01)', 'bloom_agg(NULL::int, %L, 0.01)', 'counting_bloom_agg(1, %L, 0.01)',
                  'bloom_empty(%L, 0.01)', 'counting_bloom_empty(%L, 0.01)', 'bloom_size(%L, 0.01)']) call
GROUP BY capacity ORDER BY capacity;

-- A capacity is rounded up.  The default rate is 0.01.
SELECT bloom_empty(100.2, 0.01) = bloom_empty(rate => 0.01, capacity => 101) AS rounded,
       bloom_empty() = bloom_empty(0.01) AND bloom_agg(1) = bloom_agg(1, 0.01) AND
       counting_bloom_agg(1) = counting_bloom_agg(1, 0.01) AS default_rate;

-- Parameters may differ between groups, but not within one.
SELECT g, (bloom_info(bloom_agg(i, g * 100, g / 100.0))).capacity
FROM generate_series(1, 2) g, generate_series(1, 5) i GROUP BY g ORDER BY g;
SELECT bloom_agg(i, i / 100.0) FROM generate_series(1, 2) i;
SELECT bloom_agg(i, i, 0.01) FROM generate_series(1, 2) i;
SELECT counting_bloom_agg(NULL::int, 10, i / 100.0) FROM generate_series(1, 2) i;
SELECT bloom_agg(i, nullif(i, 2), 0.01) FROM generate_series(1, 2) i;
