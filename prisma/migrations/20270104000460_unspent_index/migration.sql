-- Finds a user's unspent claims on a coupon, first to expire first, however long their history is.
-- The carriage return makes the expression differ from those of the other indexes on the pair.
-- It leaves out the first slot, which claims_slot_key finds, so most new claims do not touch it.
CREATE INDEX CONCURRENTLY claims_unspent_idx
  ON claims ((user_id || E'\r' || coupon_id), belongs_to_order, coalesce(expires_at, 'infinity'))
  WHERE state IN ('AVAILABLE', 'RESERVED') AND slot IS DISTINCT FROM 1;
