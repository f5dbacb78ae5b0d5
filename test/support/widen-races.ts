import { afterEach, beforeAll, expect } from "@jest/globals";
import { atOnce } from "./outcomes.ts";

/**
 * Makes the race tests of this block fail on code that has no lock and no guard. A pause before
 * each write lets concurrent writers read in the meantime. And a write that would overdraw the stock fails the
 * test, though the CHECK refuses it and the batch is then tried again with no caller the wiser.
 */
export function widenRaces(app, pauseMs) {
  // A cold instance would come to the first race after it was over.
  beforeAll(async () => {
    const { id: couponId } = await app.newCoupon({ quantity: 30 });
    await atOnce(30, (n) => app.user(`u${n}`).claimCoupon({ couponId }));
  });

  beforeAll(() =>
    app.sql(`
      CREATE FUNCTION slow_write() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM pg_sleep(${pauseMs / 1000}); RETURN NULL; END $$;
      CREATE TRIGGER slow_write BEFORE UPDATE ON coupons FOR EACH STATEMENT EXECUTE FUNCTION slow_write();

      CREATE SEQUENCE overdrafts; -- A rollback does not undo a sequence.
      CREATE FUNCTION overdraft() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM nextval('overdrafts'); RETURN NEW; END $$;
      CREATE TRIGGER overdraft BEFORE UPDATE ON coupons FOR EACH ROW
        WHEN (NEW.stock < 0) EXECUTE FUNCTION overdraft()`),
  );

  afterEach(async () => {
    const [seen] = await app.sql("SELECT is_called AS overdrawn FROM overdrafts");
    await app.sql("ALTER SEQUENCE overdrafts RESTART");
    expect(seen).toEqual({ overdrawn: false });
  });
}
