-- Finds a user's unspent claims on a coupon, first to expire first, however long their history is.
-- The carriage return makes the expression differ from those of the other indexes on the pair.
CREATE INDEX CONCURRENTLY claims_unspent_idx
  ON claims ((user_id || E'\r' || coupon_id), belongs_to_order, coalesce(expires_at, 'infinity'))
  WHERE state IN ('AVAILABLE', 'RESERVED');
