CREATE TABLE storage_format (
  id               integer PRIMARY KEY DEFAULT 1 CHECK (id = 1),
  oldest_supported integer NOT NULL
);

INSERT INTO storage_format (oldest_supported) VALUES (2);

-- Every transaction of the service begins with this. Its read of storage_format keeps a lock until
-- the commit, so a migration that locks the table first waits for older builds' work to end.
CREATE FUNCTION require_usable_primary(format integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('transaction_read_only')::boolean THEN
    RAISE read_only_sql_transaction USING MESSAGE = 'this server is a standby, or is read-only';
  END IF;
  IF format < (SELECT oldest_supported FROM storage_format WHERE id = 1) THEN
    RAISE cannot_connect_now USING MESSAGE = 'a newer coupond has changed the tables: upgrade this instance';
  END IF;
END $$;

-- Rolls back a statement in which a guarded update has missed a row.
CREATE FUNCTION require_no_conflict(passed boolean) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF passed THEN RETURN true; END IF;
  RAISE serialization_failure USING MESSAGE = 'a row has changed since it was read; coupond will decide again';
END $$;
