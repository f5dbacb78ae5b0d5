import { beforeAll, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { expectRefusal, readToEnd, releasedCursor } from "./follow.ts";

const app = useApp();

let couponId;
/** The cursor on each position. */
const cursors = [];
beforeAll(async () => {
  ({ id: couponId } = await app.newCoupon());
  for (const name of ["ann", "bob", "cy", "di"]) await app.user(name).claimCoupon({ couponId });
  for (const first of [1, 2, 3, 4, 5]) {
    cursors[first] = (await app.service.events({ first })).pageInfo.endCursor;
  }
});

const idsAfter = async (after, filter = {}) =>
  (await readToEnd(app.service, { after, ...filter })).events.map(({ id }) => id);

/** Deletes the events up to a position, and records that as schema.prisma describes. */
async function prune(position) {
  const [, checksum] = Buffer.from(cursors[position], "base64url").toString().split(".");
  await app.sql(
    `WITH deleted AS (DELETE FROM events WHERE position <= $1)
     UPDATE event_feed SET pruned_through = $1, pruned_checksum = $2`,
    [position, checksum],
  );
}

test("a cursor that 0.1.0 gave out reads on", async () => {
  expect(await idsAfter(releasedCursor(3))).toEqual(["evt_4", "evt_5"]);
  expect(await idsAfter(releasedCursor(3), { couponId })).toEqual(["evt_4", "evt_5"]);
});

test("a coupon id that is malformed has no events", async () => {
  for (const couponId of ["", "none", "\0"]) expect(await idsAfter(null, { couponId })).toEqual([]);
});

test("a cursor outlives the erasure of a user id from its event", async () => {
  const changed = await app.sql(`
    UPDATE events SET actor = 'user:erased', data = data::jsonb || '{"userId": "erased"}'
    WHERE actor = 'user:cy' RETURNING position`);
  expect(changed).toEqual([{ position: 4 }]);
  expect(await idsAfter(cursors[4])).toEqual(["evt_5"]);
});

test("a cursor on the last pruned event goes on, and an older one is refused", async () => {
  await prune(3);
  for (const after of [cursors[3], releasedCursor(3), null]) {
    expect(await idsAfter(after)).toEqual(["evt_4", "evt_5"]);
  }
  for (const filter of [
    { after: cursors[2] },
    { after: cursors[2], couponId },
    { after: releasedCursor(2) },
  ]) {
    await expectRefusal(app.service.events(filter), /older than.*read again with no `after`/);
  }
});

test("a cursor on another event at the last pruned position is refused", async () => {
  const after = Buffer.from("evt_3.0123456789abcdef").toString("base64url");
  await expectRefusal(app.service.events({ after }), /restored/);
});

test("no position is given again once every event has been pruned", async () => {
  await prune(5);
  expect(await readToEnd(app.service, { after: cursors[5] })).toEqual({
    events: [],
    after: cursors[5],
  });
  await app.newCoupon();
  expect(await idsAfter(cursors[5])).toEqual(["evt_6"]);
});
