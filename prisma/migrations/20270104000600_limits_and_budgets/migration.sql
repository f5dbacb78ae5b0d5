-- No step rewrites or scans a table.

-- PostgreSQL parses a CHECK and a trigger's WHEN anew for every statement. Kept in functions, the
-- rules of this file cost a coupon that has no limits or budgets next to nothing.

-- A limit can be set below what its period has already used. It then allows no more.
CREATE FUNCTION is_within_period_limits(usage jsonb) RETURNS boolean LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  RETURN NOT usage @? '$.periods[*] ? (@.scope == "COUPON" && @.used > @.max && @.used > @.found)';
END $$;

CREATE FUNCTION is_within_budgets(usage jsonb) RETURNS boolean LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  RETURN NOT usage @? '$.budgets[*] ? (@.spent + @.held > @.amount)';
END $$;

-- Every stored coupon's usage is null, so there is nothing to validate.
ALTER TABLE coupons
  ADD period_limits jsonb NOT NULL DEFAULT '[]',
  ADD time_zone     text NOT NULL DEFAULT 'UTC',
  ADD budgets       jsonb NOT NULL DEFAULT '[]',
  ADD usage         jsonb,
  ADD CONSTRAINT coupons_within_period_limits CHECK (is_within_period_limits(usage)) NOT VALID,
  ADD CONSTRAINT coupons_within_budgets CHECK (is_within_budgets(usage)) NOT VALID;

ALTER TABLE claims
  ADD shipping bigint,
  ADD eligible bigint,
  DROP CONSTRAINT claims_columns_fit_state,
  ADD CONSTRAINT claims_columns_fit_state CHECK (
    (order_id IS NOT NULL) = (state IN ('RESERVED', 'REDEEMED'))
    AND (reserved_until IS NOT NULL) = (state = 'RESERVED')
    AND num_nonnulls(subtotal, amount_off, currency, redeemed_at)
      = CASE state WHEN 'REDEEMED' THEN 4 ELSE 0 END
    AND amount_off BETWEEN 0 AND greatest(subtotal, shipping)
  ) NOT VALID;

-- 0.1.0 would issue or edit without regard to these settings. See refuse_outdated_checkout.
CREATE FUNCTION refuse_outdated_claims() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('lock_timeout') = '2s' AND current_setting('statement_timeout') = '5s'
    AND (OLD.usage IS NOT NULL OR OLD.hands_out_codes
      OR OLD.discount ?| '{otherCurrencies,appliesTo,itemTags,excludedTags}') THEN
    RAISE cannot_connect_now USING MESSAGE = 'a newer coupond has changed the tables: upgrade this instance';
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER refuse_outdated_claims AFTER UPDATE ON coupons FOR EACH ROW
  WHEN (coalesce(current_setting('coupond.format', true), '') = '')
  EXECUTE FUNCTION refuse_outdated_claims();
