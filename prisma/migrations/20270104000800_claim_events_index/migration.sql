-- Finds a claim's events, and through their claims a user's. A claim has few, so they are sorted
-- when read, and the index does without the position.
CREATE INDEX CONCURRENTLY events_claim_idx ON events (claim_id) WHERE claim_id IS NOT NULL;
