import { beforeAll, describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { freshDatabase } from "../support/database.ts";
import { sql } from "../support/postgres.js";
import { requires } from "../support/requires.ts";
import { runCli } from "../support/server.js";
import { setClaim, setCoupon, testFaults, verify } from "./verify-support.ts";

const order = (id, subtotal = 150) => ({ id, subtotal, currency: "USD" });
const claim = async (app, couponId, userId, more = {}) =>
  (await app.service.claimCoupon({ couponId, userId, ...more })).claim.id;

describe.each([
  ["the usual database", {}],
  ["the embedded database", { DATABASE_URL: undefined }],
])("on %s", (_, env) => {
  const app = useApp({ env });

  test("a history with every kind of change is clean", async () => {
    const { admin, service } = app;
    const { id } = await app.newCoupon({ perUserLimit: 3, discount: { percentOff: 15 } });
    const edit = (patch) => admin.updateCoupon({ id, match: "ANY", patch });
    const ann = [];
    for (let n = 0; n < 3; n++) ann.push(await claim(app, id, "ann", { idempotencyKey: `k${n}` }));
    await service.cancelClaim({ id: ann[0] });
    ann.push(await claim(app, id, "ann"));
    const capped = { percentOff: 33.33, maxAmountOff: 40, currency: "USD" };
    await edit({ perUserLimit: 1, quantity: 20, discount: capped });
    const bob = await claim(app, id, "bob");
    await edit({ perUserLimit: null, discount: { amountOff: 2000, currency: "USD" } });
    const again = await claim(app, id, "bob");
    await admin.pauseCoupon({ id });
    await admin.resumeCoupon({ id });

    await service.reserveClaim({ id: ann[1], order: order("a") });
    await service.releaseClaim({ id: ann[1], orderId: "a" });
    for (const [n, id] of [...ann.slice(1), bob, again].entries()) {
      await service.redeemClaim({ id, order: order(`o${n}`) });
    }
    await service.reverseRedemption({ id: ann[2], orderId: "o1" });
    await service.redeemClaim({ id: ann[2], order: order("huge", Number.MAX_SAFE_INTEGER) });
    await service.reverseRedemption({ id: ann[3], orderId: "o2", restore: false });
    await admin.archiveCoupon({ id });

    expect(await app.cli(["verify"])).toMatchObject({
      code: 0,
      stdout: "Checked 1 coupon, 6 claims, 4 redemptions and 23 events: no mismatches.\n",
    });
  });

  test("it is clean in the middle of a rush, and every claim is still served", async () => {
    const { id } = await app.newCoupon({ quantity: 1_000_000 });
    let [running, users] = [true, 0];
    const rush = Array.from({ length: 8 }, async () => {
      while (running) await claim(app, id, `u${users++}`);
    });
    const report = await verify(app).finally(() => (running = false));
    await Promise.all(rush);
    expect(report).toMatchObject({ code: 0, ok: true, mismatches: [] });
    expect(report.checked.claims).toBeGreaterThan(6);
  });
});

describe("planted faults", () => {
  const app = useApp();
  const pendingRedeem = `INSERT INTO pending_events (count, events) VALUES (1, '[{
    "type": "claim.redeemed", "couponId": ":coupon", "claimId": ":spent", "actor": "x",
    "occurredAt": 0, "data": { "version": 3, "userId": "bob" } }]')`;

  const FAULTS = [
    ["stock", "a unit that went missing", setCoupon("stock = stock - 1")],
    ["oversold", "more claims than the quantity", setCoupon("quantity = 1, stock = 0")],
    ["coupon-version", "a skipped version", setCoupon("version = version + 1")],
    ["coupon-settings", "an edit with no event", setCoupon("per_user_limit = 7")],
    [
      "coupon-missing",
      "a lost coupon",
      "DELETE FROM claims WHERE coupon_id = ':coupon'; DELETE FROM coupons WHERE id = ':coupon'",
    ],
    ["user-limit", "a user over the limit", setClaim("spent", "user_id = 'ann'")],
    [
      "idempotency",
      "a key that took twice",
      setClaim("spent", "user_id = 'ann', idempotency_key = 'k'"),
    ],
    ["redemption-amount", "rounding down", setClaim("spent", "amount_off = 22")],
    ["redemption-terms", "the wrong currency", setClaim("spent", "currency = 'JPY'")],
    ["redemption-terms", "an order below the minimum", setClaim("spent", "subtotal = 99")],
    ["redemption-record", "another order", setClaim("spent", "order_id = 'other'")],
    ["claim-terms", "a limit that was not in force", setClaim("fresh", "allowance = 2")],
    [
      "claim-terms",
      "a discount never offered",
      setClaim("fresh", `discount = '{"basisPoints":1}'`),
    ],
    ["claim-state", "a change with no event", setClaim("fresh", "state = 'VOIDED'")],
    ["claim-state", "a claim's skipped version", setClaim("fresh", "version = 2")],
    ["claim-holder", "a claim that changed hands", setClaim("fresh", "user_id = 'eve'")],
    ["claim-missing", "a lost claim", "DELETE FROM claims WHERE id = ':fresh'"],
    ["claim-unrecorded", "a claim with no event", "DELETE FROM events WHERE claim_id = ':fresh'"],
    [
      "claim-history",
      "a lost event",
      "DELETE FROM events WHERE claim_id = ':spent' AND type = 'claim.created'",
    ],
    ["claim-transition", "a second redemption, still pending", pendingRedeem],
  ];
  const { planted, plant, makeTargets } = testFaults(app, FAULTS);

  async function soundCoupon() {
    const discount = { percentOff: 15, minSubtotal: 100, currency: "USD" };
    const { id: coupon } = await app.newCoupon({ discount });
    const fresh = await claim(app, coupon, "ann", { idempotencyKey: "k" });
    const spent = await claim(app, coupon, "bob");
    await app.service.redeemClaim({ id: spent, order: order(coupon) });
    return { coupon, fresh, spent };
  }

  beforeAll(async () => {
    await plant(
      await makeTargets(soundCoupon),
      "DROP INDEX claims_slot_key, claims_idempotency_key",
    );
  });

  test("the command fails, and counts them", () => {
    const { report } = planted;
    expect(report).toMatchObject({ code: 1, ok: false, mismatchCount: report.mismatches.length });
  });

  test("as text, a line says what was found and what was due", async () => {
    const { code, stdout } = await app.cli(["verify"]);
    const couponId = planted.couponIds.get("a unit that went missing");
    expect(code).toBe(1);
    expect(stdout).toContain(`stock: ${couponId}: the stock is 7, but 10 less 2 issued is 8\n`);
    expect(stdout).toMatch(/clm_\w+: 22 was taken off 150, but its discount gives 23\n/);
  });

  test("more mismatches than a page are each named once", async () => {
    const { untouched } = planted;
    await app.sql(
      `INSERT INTO claims (id, coupon_id, user_id, code, discount, claimed_at)
       SELECT 'clm_' || n, $1, n, n, '{}', now() FROM generate_series(1, 2001) n`,
      [untouched],
    );
    const named = (await verify(app)).mismatches
      .filter(({ couponId, check }) => couponId === untouched && check === "claim-unrecorded")
      .map(({ claimId }) => claimId);
    expect([named.length, new Set(named).size]).toEqual([2001, 2001]);
  });
});

describe("a database that will not do", () => {
  requires("postgres");

  test("one with no tables is named as such, and left empty", async () => {
    const DATABASE_URL = await freshDatabase();
    const { code, stderr } = await runCli(["verify"], { DATABASE_URL });
    expect([code, stderr]).toEqual([1, expect.stringContaining("none of coupond's tables")]);
    expect(await sql(DATABASE_URL, "SELECT FROM pg_stat_user_tables")).toEqual([]);
  });

  test("one from a newer coupond is refused", async () => {
    const DATABASE_URL = await freshDatabase();
    await runCli(["migrate"], { DATABASE_URL });
    await sql(
      DATABASE_URL,
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
       VALUES ('x', 'x', '29990101000000_later', now())`,
    );
    const { code, stderr } = await runCli(["verify"], { DATABASE_URL });
    expect([code, stderr]).toEqual([1, expect.stringContaining("a newer coupond")]);
  });
});
