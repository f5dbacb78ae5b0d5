-- No step rewrites or scans a table.

ALTER TABLE coupons
  ADD redemptions_paused boolean NOT NULL DEFAULT false,
  ADD restock_expired    boolean NOT NULL DEFAULT false;

-- Claims that exist already are marked as older than the rule of one claim for each order.
ALTER TABLE claims
  ADD belongs_to_order boolean NOT NULL DEFAULT false,
  ADD may_share_order  boolean NOT NULL DEFAULT true,
  ADD promo_code       text,
  ADD hold_terms       jsonb,
  ADD first_subtotal   bigint;
ALTER TABLE claims ALTER may_share_order SET DEFAULT false;

ALTER TABLE claims ADD CONSTRAINT claims_of_an_order_never_available
  CHECK (NOT belongs_to_order OR state <> 'AVAILABLE') NOT VALID;

-- An index of claims.reversed_orders, which the trigger keeps.
CREATE TABLE reversals (
  order_id text NOT NULL,
  claim_id text COLLATE "C" NOT NULL,
  PRIMARY KEY (order_id, claim_id)
);

CREATE FUNCTION index_reversals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO reversals SELECT unnest(NEW.reversed_orders), NEW.id ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;

CREATE TRIGGER index_reversals AFTER UPDATE ON claims FOR EACH ROW
  WHEN (NEW.reversed_orders <> OLD.reversed_orders) EXECUTE FUNCTION index_reversals();

-- 0.1.0 does not read storage_format, and its checkout would ignore the new rules. It is known by the
-- timeouts that it sets on its sessions, and answers this error with UNAVAILABLE. Its claims go on.
CREATE FUNCTION refuse_outdated_checkout() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE cannot_connect_now USING MESSAGE = 'a newer coupond has changed the tables: upgrade this instance';
END $$;

CREATE TRIGGER refuse_outdated_checkout BEFORE UPDATE ON claims FOR EACH STATEMENT
  WHEN (coalesce(current_setting('coupond.format', true), '') = ''
    AND current_setting('lock_timeout') = '2s' AND current_setting('statement_timeout') = '5s')
  EXECUTE FUNCTION refuse_outdated_checkout();
