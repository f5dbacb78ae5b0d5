import { expect, test } from "@jest/globals";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { eventsOf, walletClaim } from "../codes/cart.ts";
import { useApp } from "../support/app.ts";
import { useTempFolders } from "../support/temp-folder.ts";
import { liveALife } from "./traces.ts";

const app = useApp();
const tempFolder = useTempFolders();

test("a user's export has their claims, orders, keys and events, and nobody else's", async () => {
  const userId = 'Zoë "李"';
  const { couponId, cancelled, held, spent, refunded } = await liveALife(app, userId);
  await walletClaim(app, { id: couponId }, `${userId}2`);
  const feed = await eventsOf(app, { id: couponId });
  const file = join(tempFolder(), "zoe.json");

  expect(await app.cli(["export", "--user", userId, "-o", file])).toMatchObject({ code: 0 });

  expect(statSync(file).mode & 0o777).toBe(0o600);
  const { claims, events, ...rest } = JSON.parse(readFileSync(file, "utf8"));
  expect(rest).toEqual({ userId, exportedAt: expect.stringMatching(/Z$/) });
  expect(events).toEqual(feed.filter(({ data }) => data.userId === userId));
  expect(claims).toHaveLength(5);
  expect(Object.fromEntries(claims.map((claim) => [claim.id, claim]))).toMatchObject({
    [cancelled.id]: {
      code: cancelled.code,
      status: "CANCELLED",
      idempotencyKey: expect.stringContaining(userId),
      discount: { percentOff: 10 },
    },
    [held.id]: { reservation: { orderId: held.id, terms: { subtotal: 5000, currency: "USD" } } },
    [spent.id]: { redemption: { orderId: spent.id, subtotal: 5000, amountOff: 500 } },
    [refunded.id]: { reversedOrders: [refunded.id] },
  });
});

test("a user of whom nothing is stored gets empty lists", async () => {
  const { stdout } = await app.cli(["export", "--user", "nobody"]);
  expect(JSON.parse(stdout)).toMatchObject({ userId: "nobody", claims: [], events: [] });
});

test.each([
  [["--user", ""], "--user must not be empty"],
  [["--user", "ann", "SPRING"], "a coupon or a user"],
  [["--user", "ann", "--format", "csv"], "leave out --format"],
])("export %j is refused", async (args, reason) => {
  expect(await app.cli(["export", ...args])).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(reason),
  });
});
