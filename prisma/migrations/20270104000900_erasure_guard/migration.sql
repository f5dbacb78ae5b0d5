-- Erasure changes a claim's user but not its version. So a batch that read the claim earlier passes
-- its guard on the version, and would put the erased id in a new event. This fails such a batch,
-- which then reads again. It runs only for erased claims, and sees the batch's own row of the outbox.
CREATE FUNCTION refuse_erased_user_id() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM require_no_conflict(NOT EXISTS (
    SELECT FROM pending_events, json_array_elements(events) event
    WHERE pending_events.xmin = pg_current_xact_id()::xid
      AND event ->> 'claimId' = NEW.id AND event -> 'data' ->> 'userId' <> NEW.user_id));
  RETURN NULL;
END $$;

CREATE TRIGGER refuse_erased_user_id AFTER UPDATE OF version ON claims FOR EACH ROW
  WHEN (starts_with(NEW.user_id, 'erased_')) EXECUTE FUNCTION refuse_erased_user_id();
