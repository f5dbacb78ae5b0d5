DROP INDEX CONCURRENTLY claims_order_key;
