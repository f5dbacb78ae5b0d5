CREATE INDEX CONCURRENTLY coupons_restock_idx ON coupons (id) WHERE restock_expired;
