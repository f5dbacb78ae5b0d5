-- An order takes one claim on its goods and one on its shipping. This also finds an order's claims,
-- those from before the rule included.
CREATE UNIQUE INDEX CONCURRENTLY claims_order_target_key
  ON claims (order_id, (CASE WHEN may_share_order THEN id ELSE coalesce(discount ->> 'appliesTo', '') END))
  WHERE order_id IS NOT NULL;
