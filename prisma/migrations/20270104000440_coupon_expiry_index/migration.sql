-- Finds a coupon's claims to restock or to extend.
CREATE INDEX CONCURRENTLY claims_coupon_expiry_idx ON claims (coupon_id, expires_at)
  WHERE expires_at IS NOT NULL AND state IN ('AVAILABLE', 'RESERVED');
