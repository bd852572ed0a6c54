-- What every generator uses.  Values come from a hash of the row's number and
-- a seed for each column, so they are the same on every run, plan and version.

CREATE EXTENSION IF NOT EXISTS pg_prewarm;

-- Uniform from low to high, both included.
CREATE OR REPLACE FUNCTION pick(n bigint, seed int, low int, high int)
RETURNS int LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN low + ((hashint8extended(n, seed) & 9223372036854775807)
              % (high - low + 1))::int;

CREATE OR REPLACE FUNCTION pick_from(n bigint, seed int, choices text[])
RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN choices[pick(n, seed, 1, cardinality(choices))];

-- Filler for names, addresses and comments: up to 200 characters.
CREATE OR REPLACE FUNCTION prose(n bigint, seed int, shortest int, longest int)
RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN substr('pallets wait beside the loading dock while the night shift '
              'counts crates and a late ferry brings more parcels for the '
              'morning round so that invoices can follow before the quarter '
              'closes and the ledger is handed over to the auditors upstairs',
              pick(n, seed, 1, 40), pick(n, seed + 100, shortest, longest));

-- Unlike generate_series in FROM, this streams its rows and stores none.
CREATE OR REPLACE FUNCTION numbers(low bigint, high bigint)
RETURNS TABLE (n bigint) LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS 'SELECT generate_series(low, high)';
