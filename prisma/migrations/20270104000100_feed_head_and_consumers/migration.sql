-- Claims write to neither table that this locks, and no step depends on the number of events.

CREATE TABLE event_feed (
  id              integer PRIMARY KEY DEFAULT 1 CHECK (id = 1),
  head            bigint NOT NULL,
  pruned_through  bigint NOT NULL DEFAULT 0 CHECK (pruned_through BETWEEN 0 AND head),
  pruned_checksum text CHECK ((pruned_checksum IS NULL) = (pruned_through = 0))
);

-- Whoever inserts events moves the head, and no position is given twice, even after its event has
-- been deleted.
CREATE FUNCTION advance_feed_head() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  lowest  bigint;
  highest bigint;
BEGIN
  SELECT min(position), max(position) INTO lowest, highest FROM inserted;
  IF lowest IS NULL THEN RETURN NULL; END IF;
  UPDATE event_feed SET head = highest WHERE id = 1 AND head < lowest;
  IF NOT FOUND THEN
    RAISE check_violation USING MESSAGE = format('position %s is not past the head of the event feed', lowest);
  END IF;
  RETURN NULL;
END $$;

-- This waits for inserts in progress and holds up new ones, so the head below is exact.
CREATE TRIGGER advance_feed_head AFTER INSERT ON events
  REFERENCING NEW TABLE AS inserted FOR EACH STATEMENT EXECUTE FUNCTION advance_feed_head();

INSERT INTO event_feed (head) SELECT coalesce(max(position), 0) FROM events;

CREATE TABLE event_consumers (
  name         text PRIMARY KEY,
  version      bigint NOT NULL DEFAULT 1,
  position     bigint NOT NULL DEFAULT 0,
  batch_size   integer CHECK (batch_size >= 1),
  failures     integer NOT NULL DEFAULT 0,
  leased_until timestamptz(3)
);

LOCK webhook_cursor;

INSERT INTO event_consumers (name, version, position, batch_size, failures, leased_until)
SELECT 'webhook', version, delivered, batch_size, failures, leased_until FROM webhook_cursor;

DROP TABLE webhook_cursor;

-- Operators move the webhook's position through this view: see docs/webhooks.md.
CREATE VIEW webhook_cursor AS
SELECT 1 AS id, version, position AS delivered, batch_size, failures, leased_until
FROM event_consumers WHERE name = 'webhook';
