-- name: join
SELECT count(*), sum(amount * weight) FROM probe JOIN build USING (k);
