// The scheduler retries a deadlock's victim, so no answer would show a wrong order of locks.
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { moveStock } from "../../dist/db/claims/guards.js";
import { lockCoupons } from "../../dist/db/coupons/write.js";
import { Prisma } from "../../dist/db/generated/client.js";
import { lockRows } from "../../dist/db/locks.js";
import { newClaim } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";
import { waitingForLocks, whileLocked } from "../support/row-lock.ts";
import { openServiceDatabase } from "../support/service-database.ts";

requires("postgres");
const app = useApp();
let db;
beforeAll(async () => (db = await openServiceDatabase(app)));
afterAll(() => db.close());

async function writeBatch(tx, ids) {
  const rows = await app.sql(
    "SELECT id, field_versions FROM coupons WHERE id = ANY($1) ORDER BY id DESC",
    [ids],
  );
  const moves = rows.map(({ id, field_versions: fieldVersions }) => {
    const before = { id, fieldVersions, version: 1, stock: 10, pool: null, usage: null };
    return { before, states: [before], needs: 0, exact: false };
  });
  await tx.execute(moveStock(moves, Date.now(), Prisma.sql`true`));
}

test.each([
  ["a batch's write", writeBatch],
  ["a batch that locks first", lockRows],
  ["an edit", (tx, ids) => lockCoupons(tx, new Set(ids))],
])("%s locks its coupons in the order of their ids", async (_, lock) => {
  const ids = (await atOnce(12, async () => (await app.newCoupon()).id)).sort();
  const [locking] = await whileLocked(app, ids[6], async () => {
    const locking = db.transaction((tx) => lock(tx, ids.toReversed()));
    await eventually(() => waitingForLocks(app));
    const free = await app.sql(
      "SELECT id FROM coupons WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE SKIP LOCKED",
      [ids],
    );
    expect(free.map(({ id }) => id)).toEqual(ids.slice(7));
    return [locking];
  });
  await locking;
});

test("a batch locks coupons before claims", async () => {
  const { id, couponId } = await newClaim(app);
  const [locking] = await whileLocked(app, couponId, async () => {
    const locking = db.transaction((tx) => lockRows(tx, [id, couponId]));
    await eventually(() => waitingForLocks(app));
    const free = "SELECT id FROM claims WHERE id = $1 FOR NO KEY UPDATE SKIP LOCKED";
    expect(await app.sql(free, [id])).toEqual([{ id }]);
    return [locking];
  });
  await locking;
});
