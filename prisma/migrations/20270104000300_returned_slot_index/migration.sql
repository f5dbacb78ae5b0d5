-- Finds the gaps in a user's slots without reading the claims that they hold.
CREATE INDEX CONCURRENTLY claims_returned_slot_idx ON claims ((coupon_id || E'\n' || user_id), slot)
  WHERE state = 'RETURNED' AND slot IS NOT NULL;
