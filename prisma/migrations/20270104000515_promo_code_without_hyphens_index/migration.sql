-- Finds the promo code that a new pool code would clash with. Pool codes are compared without hyphens.
CREATE INDEX CONCURRENTLY coupons_pool_key_idx ON coupons (replace(code_key, '-', ''));
