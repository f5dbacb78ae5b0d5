-- Finds a coupon's events of one type. Merged across its types, it finds them all, and so takes the
-- place of the index on the coupon and the position.
CREATE INDEX CONCURRENTLY events_coupon_type_idx ON events (coupon_id, type COLLATE "C", position);
