import { expect, test } from "@jest/globals";
import { resolve } from "node:path";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { requires } from "../support/requires.ts";
import { readToEnd } from "./follow.ts";

requires("postgres");
const app = useApp({
  env: { NODE_OPTIONS: `--require ${JSON.stringify(resolve("test/events/busy-loop.cjs"))}` },
});

test("an instance that is never idle leaves events in the outbox for ten seconds, then numbers them", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 5000, perUserLimit: null });
  await readToEnd(app.service);
  const claims = Array(1000).fill({ couponId, userId: "ann" });
  for (let n = 0; n < 5; n++) await app.service.claimCoupons({ claims });

  const [{ waited }] = await eventually(async () => {
    const rows = await app.sql(`
      SELECT date_part('epoch', now() - occurred_at) AS waited FROM events WHERE position = 2`);
    return rows.length > 0 && rows;
  });
  expect(waited).toBeGreaterThan(9.9);
  await eventually(async () => (await app.count("events")) === 5001);
  expect(await app.count("pending_events")).toBe(0);
});
