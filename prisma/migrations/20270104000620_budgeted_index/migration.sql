CREATE INDEX CONCURRENTLY coupons_budgeted_idx ON coupons (id) WHERE budgets <> '[]';
