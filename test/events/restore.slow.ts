import { beforeAll, expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { useApp } from "../support/app.ts";
import { freshDatabase } from "../support/database.ts";
import { programPath } from "../support/programs.js";
import { requires } from "../support/requires.ts";
import { whileOutboxIsHeld } from "../support/row-lock.ts";
import { expectRefusal, readToEnd, releasedCursor } from "./follow.ts";

requires("postgres");
const app = useApp();

const run = (program, args, input?) =>
  execFileSync(join(dirname(realpathSync(programPath("postgres"))), program), args, { input });

let couponId, restored, beforeDump, lost;

const claimMany = (client, count) =>
  client.claimCoupons({ claims: Array(count).fill({ couponId, userId: "ann" }) });

// The dump has one event in the feed and five in the outbox. The 200 that follow are lost.
beforeAll(async () => {
  const source = app.env.DATABASE_URL;
  ({ id: couponId } = await app.newCoupon({ quantity: 1000, perUserLimit: null }));
  await readToEnd(app.service);
  const dump = await whileOutboxIsHeld(app, async () => {
    await claimMany(app.service, 5);
    return run("pg_dump", ["--format=custom", source]);
  });
  beforeDump = (await readToEnd(app.service)).after;

  await claimMany(app.service, 200);
  const { edges, pageInfo } = await app.service
    .query("{ events(first: 1000) { edges { cursor } pageInfo { endCursor } } }")
    .then(({ events }) => events);
  const emptyPage = async (after) => (await app.service.events({ after })).pageInfo.endCursor;
  lost = {
    "the end of a page": { after: pageInfo.endCursor },
    "the first lost edge": { after: edges[6].cursor },
    "a page of one coupon": { after: (await readToEnd(app.service, { couponId })).after, couponId },
    "a page of a malformed coupon id": { after: pageInfo.endCursor, couponId: "none" },
    "an empty page": { after: await emptyPage(pageInfo.endCursor) },
    "an empty page after a 0.1.0 cursor": { after: await emptyPage(releasedCursor(206)) },
  };

  const target = await freshDatabase();
  run("pg_restore", ["--exit-on-error", `--dbname=${target}`], dump);
  restored = await whileOutboxIsHeld({ env: { DATABASE_URL: target } }, async () => {
    const { service } = app.on(await app.start({ DATABASE_URL: target }));
    return { service, pageWhileHeld: await service.events({ after: beforeDump }) };
  });
});

test("a cursor whose event was dumped in the outbox waits for it, and is not refused", async () => {
  expect(restored.pageWhileHeld).toMatchObject({
    nodes: [],
    pageInfo: { hasNextPage: true, endCursor: beforeDump },
  });
  expect(await readToEnd(restored.service, { after: beforeDump })).toEqual({
    events: [],
    after: beforeDump,
  });
});

test("a cursor past the head is refused, even one from 0.1.0", async () => {
  for (const filter of [...Object.values(lost), { after: releasedCursor(206) }]) {
    await expectRefusal(restored.service.events(filter), /restored.*read again with no `after`/);
  }
});

test("a cursor is still refused once new events have taken its position", async () => {
  await claimMany(restored.service, 300);
  expect((await readToEnd(restored.service)).events).toHaveLength(306);
  for (const filter of Object.values(lost)) {
    await expectRefusal(restored.service.events(filter), /restored.*read again with no `after`/);
  }
});

test("a cursor from before the dump reads on through the new events", async () => {
  const { events } = await readToEnd(restored.service, { after: beforeDump });
  expect(events).toEqual((await readToEnd(restored.service)).events.slice(6));
  expect(events).toHaveLength(300);
});
