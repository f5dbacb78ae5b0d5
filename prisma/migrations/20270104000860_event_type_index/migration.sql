-- "POSIX" sorts as "C" does, but the planner tells them apart. So a search for one coupon's events of
-- a type cannot be planned as a walk through every coupon's.
CREATE INDEX CONCURRENTLY events_type_idx ON events (type COLLATE "POSIX", position);
