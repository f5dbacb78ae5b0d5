import { expect, test } from "@jest/globals";
import { resolve } from "node:path";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { requires } from "../support/requires.ts";

requires("postgres");
const app = useApp({
  env: { NODE_OPTIONS: `--require ${JSON.stringify(resolve("test/events/busy-loop.cjs"))}` },
});

test("an instance that is never idle numbers its events, though nobody reads them", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 5000, perUserLimit: null });
  const claims = Array(1000).fill({ couponId, userId: "ann" });
  for (let n = 0; n < 5; n++) await app.service.claimCoupons({ claims });

  await eventually(async () => (await app.count("events")) === 5001);
  expect(await app.count("pending_events")).toBe(0);
});
