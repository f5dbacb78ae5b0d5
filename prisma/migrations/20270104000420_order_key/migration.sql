-- An order takes one claim. This also finds an order's claims, those from before the rule included.
CREATE UNIQUE INDEX CONCURRENTLY claims_order_key
  ON claims (order_id, (CASE WHEN may_share_order THEN id ELSE '' END)) WHERE order_id IS NOT NULL;
