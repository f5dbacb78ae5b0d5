import { beforeAll, describe, expect, test } from "@jest/globals";
import { randomBytes } from "node:crypto";
import { order } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";
import { timeBetweenEvents } from "./pruning.ts";
import { setClaim, setCoupon, testFaults, verify } from "./verify-support.ts";

/** Every code of these tests has this in it, in some spelling, so that a leak can be searched for. */
const SECRET = "Zqxw";

/** A pool of six. Number 1 was given back, 2 and 3 are held, and 3 and 6 are revoked. */
async function soundPool(app, handsOutCodes) {
  const { admin, service } = app;
  const prefix = `${SECRET}-${randomBytes(6).toString("hex")}`;
  const codes = [1, 2, 3, 4, 5, 6].map((n) => `${prefix}-${n}`);
  const { id: coupon } = await app.newCoupon({ handsOutCodes });
  await admin.addCodes({ couponId: coupon, codes: codes.slice(0, 2) });
  await admin.addCodes({ couponId: coupon, codes: codes.slice(2) });
  const claim = async (userId, code) =>
    (
      await (handsOutCodes
        ? service.claimCoupon({ couponId: coupon, userId })
        : service.claimCode({ code, userId }))
    ).claim.id;

  const returned = await claim("ann", codes[0]);
  await service.cancelClaim({ id: returned });
  const [second, third] = [await claim("bob", codes[1]), await claim("cat", codes[2])];
  await service.redeemClaim({ id: second, order: order(coupon) });
  const revocation = await admin.revokeCodes({ couponId: coupon, codes: [codes[2], codes[5]] });
  expect(revocation).toHaveProperty("changed");
  return { coupon, returned, second, third, prefix };
}

describe.each([
  ["the usual database", {}],
  ["the embedded database", { DATABASE_URL: undefined }],
])("on %s", (_, env) => {
  const app = useApp({ env });

  test("a history of typed and handed-out codes is clean, before a prune and after", async () => {
    const { prefix, third } = await soundPool(app, false);
    expect(await app.service.claimCode({ code: `${prefix}-1`, userId: "dan" })).toHaveProperty(
      "claim",
    );
    const before = await timeBetweenEvents();
    await app.service.cancelClaim({ id: third });
    await soundPool(app, true);
    expect((await verify(app)).mismatches).toEqual([]);

    expect((await app.cli(["prune", "--before", before])).stdout).toContain("Deleted 10 events");
    expect((await verify(app)).mismatches).toEqual([]);
  }, 60_000);
});

const setCode = (n, set) =>
  `UPDATE pool_codes SET ${set} WHERE coupon_id = ':coupon' AND position = ${n}`;
const setPool = (counts) => setCoupon(`pool = pool || '${JSON.stringify(counts)}'`);

const OF_ANY_POOL = [
  ["pool-count", "a wrong total", setPool({ total: 7 })],
  ["pool-count", "a wrong number of unused codes", setPool({ unused: 1 })],
  ["pool-count", "codes with no counts", setCoupon("pool = NULL")],
  ["pool-count", "a gap in the positions", setCode(6, "position = 9")],
  ["pool-count", "an unused code that handing out has passed", setPool({ handedOutThrough: 4 })],
  ["pool-record", "a revocation undone", setCode(3, "revoked = false")],
  [
    "pool-record",
    "a lost code",
    "DELETE FROM pool_codes WHERE coupon_id = ':coupon' AND position = 5",
  ],
  ["coupon-version", "an addition that made no version", setCoupon("version = version - 1")],
  ["code-holder", "a code freed while it is held", setCode(2, "claim_id = NULL")],
  ["code-holder", "a code used by no claim", setCode(4, "claim_id = 'clm_none'")],
  ["code-holder", "two codes for one claim", setCode(4, "claim_id = ':second'")],
  ["code-holder", "a claim that lost its code", setClaim("second", "pool_code = NULL")],
  ["code-shared", "a code in two hands", setClaim("third", "pool_code = ':prefix-2'")],
  [
    "code-ambiguous",
    "a promo code that is a pool code",
    setCoupon("code_key = upper(':prefix-4')"),
  ],
  ["code-ambiguous", "a code under another's key", setCode(4, "key = key || 'X'")],
  [
    "code-ambiguous",
    "a pool code that reads as a claim's code",
    `${setCode(4, "key = 'ZQXW0000OOLI', code = 'Zqxw-0000-OOLI'")}; ${setClaim("second", "code = 'ZQXW00000011'")}`,
  ],
  [
    "code-ambiguous",
    "a promo code that reads as a claim's code",
    `${setCoupon("code_key = 'ZQXW-2222-OOLI'")}; ${setClaim("second", "code = 'ZQXW22220011'")}`,
  ],
];

describe.each([
  [
    "typed codes",
    false,
    [
      ...OF_ANY_POOL,
      ["code-holder", "a code that did not come back", setCode(1, "claim_id = ':returned'")],
    ],
  ],
  [
    "codes that are handed out",
    true,
    [
      ["code-holder", "a shown code that came back", setCode(1, "claim_id = NULL")],
      ["code-reissued", "a shown code given again", setClaim("third", "pool_code = ':prefix-1'")],
      [
        "code-holder",
        "a claim that got no code",
        `${setClaim("second", "pool_code = NULL")}; ${setCode(2, "claim_id = NULL")}`,
      ],
      ["coupon-settings", "handing out turned off", setCoupon("hands_out_codes = false")],
    ],
  ],
])("faults planted in a pool of %s", (_, handsOutCodes, faults) => {
  const app = useApp();
  const { planted, plant, makeTargets } = testFaults(app, faults);

  beforeAll(async () => plant(await makeTargets(() => soundPool(app, handsOutCodes))), 60_000);

  test("no message holds a code", () => {
    expect(JSON.stringify(planted.report).toUpperCase()).not.toContain(SECRET.toUpperCase());
  });
});
