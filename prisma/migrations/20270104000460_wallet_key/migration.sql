-- Takes the place of claims_idempotency_key. Only wallet claims have a key, and the middle column
-- finds a user's wallet without passing the claims of their orders.
CREATE UNIQUE INDEX CONCURRENTLY claims_wallet_key
  ON claims ((user_id || E'\n' || coupon_id), belongs_to_order, idempotency_key);
