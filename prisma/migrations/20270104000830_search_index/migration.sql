-- Without fastupdate, no search has to read through a list of entries that wait to be indexed.
CREATE INDEX CONCURRENTLY coupons_search_idx
  ON coupons USING gin ((search_trigrams(name, code) COLLATE "C")) WITH (fastupdate = off);
