import { describe, expect, test } from "@jest/globals";
import { readToEnd } from "../events/follow.ts";
import { useApp } from "../support/app.ts";
import { requires } from "../support/requires.ts";
import { whileHolding } from "../support/row-lock.ts";
import { timeBetweenEvents } from "./pruning.ts";
import { verify } from "./verify-support.ts";

/** A coupon with this many claims, and a time after all of their events. */
async function longHistory(app, claimCount) {
  const { id: couponId } = await app.newCoupon({ quantity: 1_000_000 });
  for (let made = 0; made < claimCount; made += 1000) {
    const claims = Array.from({ length: 1000 }, (_, n) => ({ couponId, userId: `u${made + n}` }));
    await app.service.claimCoupons({ claims });
  }
  await readToEnd(app.admin, { couponId: "none" });
  return { couponId, before: await timeBetweenEvents() };
}

describe.each([
  ["the usual database", {}],
  ["the embedded database", { DATABASE_URL: undefined }],
])("on %s", (_, env) => {
  const app = useApp({ env });

  test("two prunes in a rush delete each old event once, and every claim is served", async () => {
    const { couponId, before } = await longHistory(app, 7000);
    let [running, users] = [true, 0];
    const rush = Array.from({ length: 4 }, async () => {
      while (running) {
        const answer = await app.service.claimCoupon({ couponId, userId: `late${users++}` });
        expect(answer).toHaveProperty("claim");
      }
    });
    const prune = () => app.cli(["prune", "--before", before]);
    const runs = await Promise.all([prune(), prune()]).finally(() => (running = false));
    await Promise.all(rush);

    expect(runs).toMatchObject([{ code: 0 }, { code: 0 }]);
    const [one, other] = runs.map(({ stdout }) => stdout.split(" ")[1].replace(",", ""));
    expect(Number(one) + Number(other)).toBe(7001);
    expect(await verify(app)).toMatchObject({ mismatches: [], checked: { events: users } });
  }, 120_000);
});

describe("a prune that cannot finish", () => {
  requires("postgres");
  const app = useApp({ env: { COUPOND_LOCK_TIMEOUT_MS: "200" } });

  test("leaves whole steps, says why it stopped, and goes on when it is run again", async () => {
    const { before } = await longHistory(app, 3000);
    const lock = "SELECT FROM events WHERE position = 2500 FOR UPDATE";
    const stopped = await whileHolding(app, lock, [], () => app.cli(["prune", "--before", before]));
    expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining("locked") });
    expect(await verify(app)).toMatchObject({ mismatches: [], checked: { events: 1001 } });

    expect((await app.cli(["prune", "--before", before])).stdout).toContain("Deleted 1,001 events");
    expect(await verify(app)).toMatchObject({ mismatches: [], checked: { events: 0 } });
  }, 60_000);
});
