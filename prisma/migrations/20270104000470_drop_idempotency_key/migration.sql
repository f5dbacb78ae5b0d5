DROP INDEX CONCURRENTLY claims_idempotency_key;
