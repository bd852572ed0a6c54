-- Arithmetic that needs JIT, on rows that the planner expects a filter to remove.

-- name: join condition
SELECT count(*)
FROM facts f JOIN dimension d ON d.k = f.k AND f.e BETWEEN d.g AND d.g + 1 AND f.b < d.a
WHERE f.a * f.b + f.c * f.e + f.a * 3 + f.b * 5 + f.c * 7 + f.e * 11 + f.a * f.c
      + f.b * f.e >= 0
  AND f.a * f.a + f.b * f.b + f.c * f.c + f.e * f.e IS NOT NULL;

-- name: low estimate
SELECT count(*)
FROM facts f JOIN dimension d ON d.k = f.k
WHERE d.k + 0 = d.k
  AND f.a * f.b + f.c * f.e + f.a * 3 + f.b * 5 + f.c * 7 + f.e * 11 + f.a * f.c
      + f.b * f.e + f.a * f.a + f.b * f.b + f.c * f.c + f.e * f.e >= 0;

-- name: low estimate, JIT off
SET jit = off;
SELECT count(*)
FROM facts f JOIN dimension d ON d.k = f.k
WHERE d.k + 0 = d.k
  AND f.a * f.b + f.c * f.e + f.a * 3 + f.b * 5 + f.c * 7 + f.e * 11 + f.a * f.c
      + f.b * f.e + f.a * f.a + f.b * f.b + f.c * f.c + f.e * f.e >= 0;

-- name: only the first rows are removed
SELECT sum(f.a * f.b + f.c * f.e + f.a * 3 + f.b * 5 + f.c * 7 + f.e * 11 + f.a * f.c
      + f.b * f.e + f.a * f.a + f.b * f.b + f.c * f.c + f.e * f.e)
FROM facts f JOIN dimension d ON d.k = f.k
WHERE d.k + 0 = d.k AND f.i > (SELECT 500000);

-- name: the survivors multiply
SELECT sum(f.a * f.b + f.c * f.e + f.a * 3 + f.b * 5 + f.c * 7 + f.e * 11 + f.a * f.c
      + f.b * f.e + f.a * f.a + f.b * f.b + f.c * f.c + f.e * f.e + d.g)
FROM facts f JOIN dimension d ON d.a = f.k
WHERE d.k + 0 = d.k;
