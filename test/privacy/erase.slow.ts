import { describe, expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { order } from "../checkout/shop.ts";
import { cart, newPromo } from "../codes/cart.ts";
import { useApp } from "../support/app.ts";
import { freshDatabase } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";
import { whileOutboxIsHeld } from "../support/row-lock.ts";
import { startShoppers } from "../support/shoppers.ts";
import { useTempFolders } from "../support/temp-folder.ts";
import { loadFirstRelease, unpackFirstRelease } from "../upgrade/released-data.ts";
import { allRows, liveALife, pgDump, STAND_IN } from "./traces.ts";

const tempFolder = useTempFolders();
const CLEAN = { code: 0, stderr: "" };

/** Sends the call again for as long as its answer asks for that. */
const erase = (app, userId) =>
  eventually(async () => (await app.admin.eraseUser({ userId })).hasMore === false);

describe("in a rush on two instances", () => {
  const app = useApp({ instances: 2 });

  /** Each user's order is adjusted and refunded while they are erased, by two calls at once. */
  async function eraseDuringCheckout(coupon, userId) {
    const { spent } = await liveALife(app, userId);
    await app.user(userId).claimCoupon({ couponId: coupon.id });
    let isErased = false;
    const adjusting = atOnce(2, async (side) => {
      for (let n = side; !isErased; n += 2) {
        await app.service.adjustRedemption({ id: spent.id, order: order(spent.id, 1000 + n) });
      }
    });
    await atOnce(2, () => erase(app, userId)).finally(() => (isErased = true));
    await adjusting;
    const { claim } = await app.service.reverseRedemption({ id: spent.id, orderId: spent.id });
    expect(claim.userId).toMatch(STAND_IN);
  }

  async function rush(work) {
    const coupon = await app.newCoupon({ quantity: 1_000_000 });
    const shoppers = startShoppers(app.service, [coupon.id], 8);
    await shoppers.served(100);
    await work(coupon).finally(shoppers.stop);
    expect(shoppers.results.filter(({ claim }) => !claim)).toEqual([]);
    const named = "claims WHERE coupon_id = $1 AND starts_with(user_id, 'shopper-')";
    expect(await app.count(named, [coupon.id])).toBe(shoppers.sent);
  }

  test("with their events still in the outbox, erased users are nowhere in a dump", async () => {
    await whileOutboxIsHeld(app, async () => {
      await rush((coupon) => atOnce(6, (n) => eraseDuringCheckout(coupon, `leaver-${n}`)));
      const dump = pgDump(app.env.DATABASE_URL);
      expect(await app.count("events WHERE claim_id IS NOT NULL")).toBe(0);
      expect(dump).toContain("shopper-1");
      expect(dump).not.toContain("leaver");
      expect(await app.cli(["verify"])).toMatchObject(CLEAN);
    });
  });

  test("nor are they while readers of the feed keep events moving", async () => {
    let isOver = false;
    const reading = atOnce(2, async () => {
      while (!isOver) await app.service.events({ couponId: "none" });
    });
    await rush((coupon) => atOnce(12, (n) => eraseDuringCheckout(coupon, `leaver-${n}`))).finally(
      () => (isOver = true),
    );
    await reading;
    expect(pgDump(app.env.DATABASE_URL)).not.toContain("leaver");
    expect(await app.cli(["verify"])).toMatchObject(CLEAN);
  });

  test("a hold that has lapsed still gives its unit back", async () => {
    const promo = await newPromo(app, { quantity: 1 });
    const { claim } = await cart(app.service, promo, "leaver-late").reserve(5000, {
      ttlSeconds: 1,
    });
    await eventually(async () => (await app.admin.claim({ id: claim.id })).status === "CANCELLED");
    await erase(app, "leaver-late");
    await eventually(async () => (await app.admin.coupon({ id: promo.id })).stock === 1);
    expect(pgDump(app.env.DATABASE_URL)).not.toContain("leaver");
  });

  test("the logs never named them", () => {
    expect(app.servers.flatMap(({ lines }) => lines).join("\n")).not.toContain("leaver");
  });
});

describe("after pruning", () => {
  const app = useApp();

  test("the id goes from what is left, and verify is clean", async () => {
    const { spent } = await liveALife(app, "leaver");
    await app.admin.events({ first: 1000 });
    expect(await app.cli(["prune", "--before", "now"])).toMatchObject(CLEAN);
    expect(await app.count("events WHERE claim_id = $1", [spent.id])).toBe(0);
    await app.service.adjustRedemption({ id: spent.id, order: order(spent.id, 1000) });

    await erase(app, "leaver");
    expect(await allRows(app.sql)).not.toContain("leaver");
    expect(await app.cli(["verify"])).toMatchObject(CLEAN);
  });
});

describe("Redis", () => {
  const app = useApp({ redis: true });

  test("holds an id only in keys that expire within a minute", async () => {
    await app.user("leaver").claimCoupon({ couponId: (await app.newCoupon()).id });
    await app.user("leaver").checkCode({ code: "WRONG" });
    const redis = (...args) =>
      execFileSync("redis-cli", ["-u", app.redis.url, ...args], { encoding: "utf8" }).trim();
    const lifetimes = redis("KEYS", "*")
      .split("\n")
      .map((key) => Number(redis("PTTL", key)));
    expect(lifetimes.map((ms) => ms > 0 && ms <= 60_000)).toEqual([true, true]);
  });
});

const STORED_BY_FIRST_RELEASE = {
  async postgres() {
    const DATABASE_URL = await freshDatabase();
    await loadFirstRelease(DATABASE_URL, tempFolder());
    return { DATABASE_URL };
  },
  embedded() {
    const folder = tempFolder();
    unpackFirstRelease("embedded", folder);
    return { DATABASE_URL: undefined, COUPOND_DATA_DIR: join(folder, "data") };
  },
};

describe.each(Object.keys(STORED_BY_FIRST_RELEASE))("what 0.1.0 stored (%s)", (storage) => {
  if (storage === "postgres") requires("postgres");
  const app = useApp({ env: STORED_BY_FIRST_RELEASE[storage] });

  test("a user is exported whole, and then every user is erased", async () => {
    const { spent } = await liveALife(app, "ann");
    const { claims, events } = JSON.parse((await app.cli(["export", "--user", "ann"])).stdout);
    expect(claims.length).toBeGreaterThan(5);
    expect(events).toHaveLength(claims.reduce((sum, { version }) => sum + version, 0));

    const users = (await app.sql("SELECT DISTINCT user_id FROM claims")).map((row) => row.user_id);
    const words = async () => new Set((await allRows(app.sql)).split(/[^\w-]+/));
    expect(await words()).toContain("ann");
    for (const userId of users) await erase(app, userId);
    expect(await words()).not.toContain("ann");
    const left = await app.sql(`
      SELECT user_id AS id FROM claims UNION SELECT data ->> 'userId' FROM events WHERE claim_id <> ''`);
    expect(left).toEqual(users.map(() => ({ id: expect.stringMatching(STAND_IN) })));

    const refund = await app.service.reverseRedemption({ id: spent.id, orderId: spent.id });
    expect(refund.claim.userId).toMatch(STAND_IN);
    expect(await app.cli(["verify"])).toMatchObject(CLEAN);
  });
});
