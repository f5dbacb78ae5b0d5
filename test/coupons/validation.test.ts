import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { problemPaths } from "../support/outcomes.ts";

const app = useApp();
const create = (input) =>
  app.admin.createCoupon({
    input: { name: "Sale", quantity: 1, discount: { percentOff: 10 }, ...input },
  });

test("one answer lists every problem, and nothing is stored", async () => {
  const before = await app.count("coupons");
  const result = await create({
    name: " ",
    code: "a!",
    quantity: -1,
    discount: { percentOff: 101, minSubtotal: 5 },
    startsAt: "2090-01-02T00:00:00Z",
    endsAt: "2090-01-01T00:00:00Z",
    redeemBy: "soon",
  });
  expect(result).toMatchObject({
    __typename: "InputError",
    code: "INVALID_INPUT",
    retryable: false,
  });
  expect(problemPaths(result)).toEqual([
    "input.code",
    "input.discount.currency",
    "input.discount.percentOff",
    "input.endsAt",
    "input.name",
    "input.quantity",
    "input.redeemBy",
  ]);
  expect(await app.count("coupons")).toBe(before);
});

test.each(["2027-03-14", "2027-03-14T09:00:00", "2027-02-30T09:00:00Z", 1805014800])(
  "the time %j is refused with an example of a full timestamp",
  async (endsAt) => {
    expect((await create({ endsAt })).problems).toEqual([
      { path: ["input", "endsAt"], message: expect.stringContaining("2027-03-14T09:00:00Z") },
    ]);
  },
);

test.each([
  ["name", "a NUL", { name: "a\0b" }],
  ["name", "201 characters", { name: "x".repeat(201) }],
  ["description", "half of a surrogate pair", { description: "\ud800" }],
  ["code", "2 characters", { code: "ab" }],
  ["code", "65 characters", { code: "a".repeat(65) }],
  ["code", "a space inside", { code: "two words" }],
  ["visibility", "null", { visibility: null }],
  ["perUserLimit", "zero", { perUserLimit: 0 }],
  ["claimLifetimeSeconds", "zero", { claimLifetimeSeconds: 0 }],
  ["metadata", "a NUL in a key", { metadata: { "\0": 1 } }],
  ["discount", "no terms", { discount: {} }],
  ["discount", "both kinds", { discount: { percentOff: 1, amountOff: 1, currency: "USD" } }],
  ["discount.percentOff", "zero", { discount: { percentOff: 0 } }],
  ["discount.percentOff", "three decimals", { discount: { percentOff: 1.005 } }],
  ["discount.amountOff", "a fraction", { discount: { amountOff: 4.99, currency: "USD" } }],
  ["discount.amountOff", "2^53", { discount: { amountOff: 2 ** 53, currency: "USD" } }],
  ["discount.currency", "no value", { discount: { amountOff: 500 } }],
  ["discount.currency", "a sign", { discount: { amountOff: 500, currency: "$" } }],
])("%s with %s is refused", async (path, _, input) => {
  expect(problemPaths(await create(input))).toEqual([`input.${path}`]);
});

test("a patch cannot clear a required field", async () => {
  const { id } = await app.newCoupon();
  const patch = { discount: null, name: null, quantity: null, visibility: null };
  const result = await app.admin.updateCoupon({ id, expectedVersion: 1, patch });
  expect(problemPaths(result)).toEqual(Object.keys(patch).map((field) => `patch.${field}`));
});

test("a claim lists every problem too", async () => {
  const { id } = await app.newCoupon();
  const request = { couponId: id, idempotencyKey: "", expectedVersion: 0 };
  expect(problemPaths(await app.service.claimCoupon(request))).toEqual([
    "expectedVersion",
    "idempotencyKey",
    "userId",
  ]);
});
