import { beforeAll, describe, expect, test } from "@jest/globals";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { pausedWrites, whileWritesPause } from "../support/pause.ts";
import { requires } from "../support/requires.ts";
import { whileLocked } from "../support/row-lock.ts";
import { scrape } from "../support/scrape.ts";

requires("postgres");
const app = useApp({ env: PATIENT });
const claim = (couponId, userId) =>
  app.service.claimCoupon({ couponId, userId }).catch((error) => error);
const queued = (server, count) =>
  eventually(async () => (await scrape(server)).coupond_queue_depth >= count);

/** Holds back one claim until the others have queued behind it, so that they form one batch. */
async function inOneBatch(couponId, send) {
  const pending = await whileWritesPause(app, 1, async () => {
    const first = claim(couponId, "first");
    await eventually(() => pausedWrites(app));
    const rest = send();
    await queued(app.servers[0], rest.length);
    return [first, ...rest];
  });
  return (await Promise.all(pending)).slice(1);
}

const claimsBy = (couponId, userIds) => () => userIds.map((userId) => claim(couponId, userId));
const BAD_USER_IDS = ["a\0b", "\ud800", "line\nfeed", "a\x7fb", "x".repeat(256), ""];
const users = (count) => Array.from({ length: count }, (_, n) => `u${n}`);

test("claims that arrive during a transaction share the next one", async () => {
  const { id } = await app.newCoupon({ quantity: 100 });
  expect(tally(await inOneBatch(id, claimsBy(id, users(30))))).toEqual({ OK: 30 });
  const transactions = "(SELECT DISTINCT xmin::text FROM claims WHERE coupon_id = $1) made";
  expect(await app.count(transactions, [id])).toBeLessThanOrEqual(3);
});

test("bad input is refused while its coupon's queue stands still", async () => {
  const { id } = await app.newCoupon();
  const [first, refused] = await whileWritesPause(app, 1, async () => {
    const first = claim(id, "first");
    await eventually(() => pausedWrites(app));
    return [first, await Promise.all(claimsBy(id, BAD_USER_IDS)())];
  });
  expect(tally([await first, ...refused])).toEqual({ OK: 1, INVALID_INPUT: BAD_USER_IDS.length });
});

test("bad input fails alone, and odd input changes no other claim in its batch", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 100 });
  const sound = [...users(30), "NULL", "a,b", '{"}', "\\", "'", "😀"];
  const userIds = sound.toSpliced(15, 0, ...BAD_USER_IDS);
  const claims = userIds.map((userId) => ({ couponId, userId }));
  const [bulk, ...singles] = await inOneBatch(couponId, () => [
    app.service.claimCoupons({ claims }),
    ...claimsBy(couponId, ["ann", "bob"])(),
  ]);
  expect([...bulk, ...singles].map(({ claim, code }) => claim?.userId ?? code)).toEqual(
    [...userIds, "ann", "bob"].map((id) => (BAD_USER_IDS.includes(id) ? "INVALID_INPUT" : id)),
  );
  const rows = await app.sql(
    "SELECT user_id, xmin::text FROM claims WHERE coupon_id = $1 AND user_id <> 'first'",
    [couponId],
  );
  expect(rows.map((row) => row.user_id).sort()).toEqual([...sound, "ann", "bob"].sort());
  expect(new Set(rows.map(({ xmin }) => xmin)).size).toBe(1);
});

describe("a claim that only the database rejects", () => {
  beforeAll(() =>
    app.sql(`
      CREATE FUNCTION reject() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN RAISE EXCEPTION ''planted''; END';
      CREATE TRIGGER reject BEFORE INSERT ON claims FOR EACH ROW
        WHEN (NEW.user_id = 'rejected') EXECUTE FUNCTION reject()`),
  );

  test("fails alone, takes no stock, and shows nothing of the cause", async () => {
    const { id } = await app.newCoupon({ quantity: 21 });
    const results = await inOneBatch(id, claimsBy(id, users(20).toSpliced(7, 0, "rejected")));
    expect(tally(results.toSpliced(7, 1))).toEqual({ OK: 20 });
    expect(results[7].code).toBe("INTERNAL_SERVER_ERROR");
    expect(results[7].response.text).not.toMatch(/planted|INSERT|prisma|\.js/i);
    expect(await app.claimRows(id)).toBe(21);
    expect((await app.admin.coupon({ id })).stock).toBe(0);
  });

  test("does not fail the claims on other coupons", async () => {
    const coupons = await atOnce(20, () => app.newCoupon());
    const results = await atOnce(100, (n) =>
      claim(coupons[n % 20].id, n % 9 ? `u${n}` : "rejected"),
    );
    expect(tally(results)).toEqual({ OK: 88, INTERNAL_SERVER_ERROR: 12 });
  });
});

test("a locked coupon holds up no other", async () => {
  const [locked, free] = await atOnce(2, () => app.newCoupon());
  const [stuck] = await whileLocked(app, locked.id, async () => {
    const stuck = claim(locked.id, "ann");
    const others = atOnce(10, (n) => claim(free.id, `u${n}`));
    expect(await Promise.race([stuck, others.then(tally)])).toEqual({ OK: 10 });
    return [stuck];
  });
  expect(outcome(await stuck)).toBe("OK");
});

test("a refusal needs no lock", async () => {
  const { id } = await app.newCoupon({ quantity: 0 });
  expect(outcome(await whileLocked(app, id, () => claim(id, "ann")))).toBe("SOLD_OUT");
});

test("a full queue turns claims away as OVERLOADED, and writes none of those", async () => {
  const { service } = app.on(await app.start({ COUPOND_MAX_IN_FLIGHT: "20" }));
  const { id: couponId } = await app.newCoupon({ quantity: 100 });
  const shed = [];
  const [pending] = await whileLocked(app, couponId, async () => {
    const all = atOnce(60, (n) =>
      service
        .claimCoupon({ couponId, userId: `u${n}` })
        .catch((error) => (shed.push(error), error)),
    );
    await eventually(() => shed.length > 0);
    return [all];
  });
  const { OK } = tally(await pending);
  expect(tally(shed)).toEqual({ OVERLOADED: 60 - OK });
  expect(shed[0].response).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
  expect(await app.claimRows(couponId)).toBe(OK);
});
