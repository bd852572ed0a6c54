-- name: q
SELECT event_type, count(*)
FROM events JOIN users USING (:key)
WHERE role = 'admin'
  AND occurred_at >= timestamptz '2027-01-01 00:00Z' - interval '1 day' * :days
GROUP BY event_type;
