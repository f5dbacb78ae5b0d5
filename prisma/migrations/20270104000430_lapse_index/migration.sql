-- Finds the holds whose lapse returns a unit to stock.
CREATE INDEX CONCURRENTLY claims_lapse_idx ON claims (coupon_id, reserved_until)
  WHERE state = 'RESERVED' AND belongs_to_order;
