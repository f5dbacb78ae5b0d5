import { expect, test } from "@jest/globals";
import { changesTo, merge } from "../../console/form/changes.ts";
import { readValues } from "../../console/form/read-values.ts";
import { BLANK, valuesOf } from "../../console/form/values.ts";

const filled = { ...BLANK, name: "Sale", percentOff: "10", quantity: "100" };
const original = {
  ...readValues(filled).settings,
  endsAt: "2031-03-14T09:00:59.999Z",
  metadata: { b: 1, a: 2 },
};

test("a form that was not touched changes nothing, not even a time's seconds", () => {
  expect(changesTo(original, valuesOf(original))).toEqual({});
});

test("the same value, typed another way, is no change", () => {
  const values = {
    ...valuesOf(original),
    percentOff: "10,00 %",
    metadata: '{"a":2,"b":1}',
    quantity: "1 000",
  };
  expect(changesTo(original, values)).toEqual({ quantity: 1000 });
});

test("by default, claiming and using end together", () => {
  const { endsAt, redeemBy } = readValues({ ...filled, endsAt: "2031-03-14T09:00" }).settings;
  expect(endsAt).toMatch(/^2031-03-1/);
  expect(redeemBy).toBe(endsAt);
});

test("an amount with no currency is a problem, and is never dropped in silence", () => {
  const amounts = [{ ...BLANK.amounts[0], maxAmountOff: "50" }];
  expect([...readValues({ ...filled, amounts }).problems.keys()]).toEqual(["amounts.0.currency"]);
});

test("only a field that both changed, and differently, is a clash", () => {
  const theirs = { ...original, name: "Theirs", quantity: 200, code: "THEIRS" };
  const mine = { name: "Mine", quantity: 200, description: "Mine" };
  expect(merge(original, theirs, mine)).toEqual({
    rest: { name: "Mine", description: "Mine" },
    clashes: ["name"],
  });
});
