import { expect, test } from "@jest/globals";
import { auditServer } from "graphql-http";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { operations } from "../support/operations.ts";

const app = useApp();

test("the GraphQL over HTTP audit finds no error", async () => {
  const results = await auditServer({ url: `${app.url}/graphql` });
  expect(results.length).toBeGreaterThan(50);
  // As with Apollo's own handler, a bad document is 400 under application/json too.
  const known = { status: "warn", name: expect.stringMatching(/200.*failure.*application\/json$/) };
  expect(results.filter(({ status }) => status !== "ok")).toMatchObject([known, known, known]);
});

test.each([
  [405, (variables) => app.admin.get(operations.pauseCoupon, variables)],
  [406, (variables) => app.admin.post(operations.pauseCoupon, variables, { accept: "image/png" })],
  [
    415,
    (variables) =>
      app.admin.post(operations.pauseCoupon, variables, { "content-type": "text/plain" }),
  ],
])("a mutation that is answered %i has not run", async (status, request) => {
  const { id } = await app.newCoupon();
  expect((await request({ id })).status).toBe(status);
  expect((await app.admin.coupon({ id })).version).toBe(1);
});

test("a fault in one field does not hide another field's committed write", async () => {
  const { id } = await app.newCoupon();
  const { status, data, errors } = await app.service.post(`mutation {
    claimCoupon(couponId: "${id}", userId: "ann") { __typename }
    pauseCoupon(id: "${id}") { __typename } }`);
  expect(status).toBe(200);
  expect(data).toEqual({ claimCoupon: { __typename: "ClaimSuccess" }, pauseCoupon: null });
  expect(errors).toMatchObject([{ path: ["pauseCoupon"], extensions: { code: "FORBIDDEN" } }]);
});

test.each([
  ["/healthz", 200],
  ["/readyz", 200],
  ["/metrics", 401],
  ["/nowhere", 404],
])("%s answers a stranger with %i", async (path, status) => {
  expect((await send(`${app.url}${path}`)).status).toBe(status);
});
