\set n random(1000000000, 1000000000000000)
INSERT INTO :table VALUES (reference(:n));
