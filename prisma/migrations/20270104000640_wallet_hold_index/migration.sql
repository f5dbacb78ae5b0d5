-- With claims_lapse_idx, finds the holds that are part of a budget.
CREATE INDEX CONCURRENTLY claims_wallet_hold_idx ON claims (coupon_id, reserved_until)
  WHERE state = 'RESERVED' AND NOT belongs_to_order;
