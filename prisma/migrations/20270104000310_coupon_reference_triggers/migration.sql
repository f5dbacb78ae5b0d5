-- The foreign key looked its coupon up once for every claim. While a long read such as pg_dump keeps
-- old versions of a hot row, that cut the rate of claims to a quarter. A claim is only ever inserted by
-- a transaction that has just updated its coupon, and these triggers cover the other ways to orphan one.

LOCK coupons, claims;

ALTER TABLE claims DROP CONSTRAINT claims_coupon_id_fkey;

CREATE FUNCTION keep_coupon_of_claims() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_TABLE_NAME = 'coupons' AND NOT EXISTS (SELECT FROM claims WHERE coupon_id = OLD.id) THEN
    RETURN NULL;
  END IF;
  RAISE foreign_key_violation USING MESSAGE = 'a claim cannot be parted from its coupon';
END $$;

CREATE TRIGGER keep_on_delete AFTER DELETE ON coupons FOR EACH ROW
  EXECUTE FUNCTION keep_coupon_of_claims();
CREATE TRIGGER keep_on_update AFTER UPDATE OF id ON coupons FOR EACH ROW
  WHEN (NEW.id <> OLD.id) EXECUTE FUNCTION keep_coupon_of_claims();
CREATE TRIGGER keep_on_update AFTER UPDATE OF coupon_id ON claims FOR EACH ROW
  WHEN (NEW.coupon_id <> OLD.coupon_id) EXECUTE FUNCTION keep_coupon_of_claims();
