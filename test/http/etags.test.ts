import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { operations } from "../support/operations.ts";
import { atOnce } from "../support/outcomes.ts";

const app = useApp();
const READ = "query ($id: ID!) { coupon(id: $id) { name } }";
const read = (id, headers?) => app.admin.get(READ, { id }, headers);
const tagOf = async (id) => (await read(id)).headers.etag;
const mutate = (name, variables, tag) =>
  app.admin.post(operations[name], variables, { "if-match": tag });
const rename = (id, tag, rest = {}) =>
  mutate("updateCoupon", { id, patch: { name: "New" }, ...rest }, tag);
const versionOf = async (id) => (await app.admin.coupon({ id })).version;

async function tagged(input?) {
  const { id } = await app.newCoupon(input);
  return { id, tag: await tagOf(id) };
}

describe("an ETag", () => {
  test("is strong, steady, and differs with the version and with the body", async () => {
    const { id, tag } = await tagged();
    expect(tag).toMatch(/^"[^"]+"$/);
    expect((await app.admin.post(READ, { id })).headers.etag).toBe(tag);
    expect((await read(id)).headers["cache-control"]).toMatch(/private.*no-transform/);
    expect((await app.admin.get(operations.coupon, { id })).headers.etag).not.toBe(tag);
    await app.admin.pauseCoupon({ id });
    expect(await tagOf(id)).not.toBe(tag);
  });

  test("of a mutation differs with the body too", async () => {
    const { id: couponId } = await app.newCoupon();
    const request = { couponId, userId: "ann", idempotencyKey: "tap" };
    const first = await app.admin.post(operations.claimCoupon, request);
    const replay = await app.admin.post(operations.claimCoupon, request);
    expect(replay.data.claimCoupon).toEqual({ ...first.data.claimCoupon, replayed: true });
    expect(replay.headers.etag).not.toBe(first.headers.etag);
  });

  test("comes with every way to read one coupon or claim", async () => {
    const { id } = await app.newCoupon({ code: "TAGGED" });
    const { claim } = await app.user("ann").claimCoupon({ couponId: id });
    const reads = [
      ["node", { id }, id],
      ["couponByCode", { code: "tagged" }, id],
      ["node", { id: claim.id }, claim.id],
      ["claim", { id: claim.id }, claim.id],
      ["claimByCode", { code: claim.code }, claim.id],
    ];
    for (const [name, variables, named] of reads) {
      expect((await app.admin.get(operations[name], variables)).headers.etag).toContain(named);
    }
  });

  test("is absent from lists, several fields, refusals and what the caller may not see", async () => {
    const { id } = await app.newCoupon({ visibility: "PRIVATE" });
    const responses = [
      await app.admin.get("{ coupons { nodes { id } } }"),
      await app.admin.get(`{ a: coupon(id: "${id}") { id } b: coupon(id: "${id}") { id } }`),
      await app.admin.post(operations.pauseCoupon, { id, expectedVersion: 9 }),
      await app.user("ann").get(READ, { id }, { "if-none-match": "*" }),
    ];
    expect(responses.map(({ status, headers }) => [status, headers.etag])).toEqual(
      Array(4).fill([200, undefined]),
    );
  });
});

describe("If-Match", () => {
  test("stands for expectedVersion, and a write's tag serves the next write", async () => {
    const { id, tag } = await tagged();
    const renamed = await rename(id, tag);
    expect(renamed.data.updateCoupon.coupon).toMatchObject({ name: "New", version: 2 });
    expect((await mutate("pauseCoupon", { id }, renamed.headers.etag)).status).toBe(200);
    expect(await versionOf(id)).toBe(3);
  });

  test.each([
    ["a stale tag", ({ stale }) => stale],
    ["a stale tag that a proxy weakened", ({ stale }) => `W/${stale}`],
    ["another coupon's tag at the same version", ({ foreign }) => foreign],
    ["a list with no match", ({ stale, foreign }) => `${stale}, ${foreign}`],
    ["a bare version", () => '"2"'],
    ["an unquoted tag", ({ fresh }) => fresh.slice(1, -1)],
    ["nothing", () => ""],
  ])("with %s is 412, and nothing is written", async (_, header) => {
    const [{ id, tag: stale }, other] = await atOnce(2, () => tagged());
    for (const each of [id, other.id]) await app.admin.pauseCoupon({ id: each });
    const tags = { stale, fresh: await tagOf(id), foreign: await tagOf(other.id) };
    for (const match of ["EXACT", "ANY"]) {
      const { status, body } = await rename(id, header(tags), { match });
      expect(status).toBe(412);
      expect(Object.keys(body)).toEqual(["errors"]);
    }
    expect(await versionOf(id)).toBe(2);
  });

  test("holds if any tag of a list does, though another has a comma", async () => {
    const { id, tag } = await tagged();
    expect((await rename(id, `"a,b", W/"c", ${tag}`)).status).toBe(200);
    expect(await versionOf(id)).toBe(2);
  });

  test("with * asks only that the coupon exists", async () => {
    const { id } = await tagged();
    expect((await rename(id, "*")).data.updateCoupon.coupon.version).toBe(2);
    expect((await rename("cpn_none", "*")).status).toBe(412);
  });

  test("and expectedVersion must both hold", async () => {
    const { id, tag } = await tagged();
    expect((await rename(id, tag, { expectedVersion: 2 })).status).toBe(412);
    const starred = await rename(id, "*", { expectedVersion: 2 });
    expect(starred.data.updateCoupon.code).toBe("VERSION_CONFLICT");
    expect(await versionOf(id)).toBe(1);
  });

  test("guards a claim by the coupon's tag, and obeys COMPATIBLE", async () => {
    const { id, tag } = await tagged();
    const claim = (userId, match?) => mutate("claimCoupon", { couponId: id, userId, match }, tag);
    const responses = [await claim("ann"), await claim("bob"), await claim("bob", "COMPATIBLE")];
    expect(responses.map(({ status }) => status)).toEqual([200, 412, 200]);
    expect(await versionOf(id)).toBe(3);
  });

  test("guards a claim's own changes by the claim's tag", async () => {
    const { id: couponId, tag } = await tagged();
    const made = await app.admin.post(operations.claimCoupon, { couponId, userId: "ann" });
    const cancel = (tag) => mutate("cancelClaim", { id: made.data.claimCoupon.claim.id }, tag);
    expect((await cancel(tag)).status).toBe(412);
    expect(await versionOf(couponId)).toBe(2);
    expect((await cancel(made.headers.etag)).data.cancelClaim.claim.status).toBe("CANCELLED");
  });

  test("lets one of many writers with one tag through", async () => {
    const { id, tag } = await tagged();
    const statuses = await atOnce(10, async () => (await rename(id, tag)).status);
    expect(statuses.sort()).toEqual([200, ...Array(9).fill(412)]);
  });

  test("is 400 where it has no single target, and nothing runs", async () => {
    const { id, tag } = await tagged();
    const pause = `pauseCoupon(id: "${id}") { __typename }`;
    const documents = [
      `{ coupon(id: "${id}") { id } }`,
      `mutation { a: ${pause} b: ${pause} }`,
      `mutation { a: ${pause} ...more } fragment more on Mutation { b: ${pause} }`,
      `mutation { updateCoupons(updates: [{ id: "${id}", match: ANY, patch: { name: "x" } }]) { __typename } }`,
      `mutation { claimCoupons(claims: [{ couponId: "${id}", userId: "ann" }]) { __typename } }`,
      `mutation { createCoupon(input: { name: "x", quantity: 1, discount: { percentOff: 1 } }) { __typename } }`,
    ];
    for (const document of documents) {
      expect((await app.admin.post(document, {}, { "if-match": tag })).status).toBe(400);
    }
    expect(await app.count("coupons WHERE name = 'x'")).toBe(0);
    expect(await versionOf(id)).toBe(1);
  });

  test("comes after who the caller is", async () => {
    const { id } = await tagged();
    const pause = (caller) => caller.post(operations.pauseCoupon, { id }, { "if-match": '"x"' });
    expect((await pause(app.anonymous)).status).toBe(401);
    expect((await pause(app.service)).status).toBe(403);
  });
});

describe("If-None-Match", () => {
  test("gives 304 and no body while the answer is the same, comparing weakly", async () => {
    const { id, tag } = await tagged();
    for (const header of [tag, `W/${tag}`, `"a,b", ${tag}`, "*"]) {
      const response = await read(id, { "if-none-match": header });
      expect(response).toMatchObject({ status: 304, text: "", headers: { etag: tag } });
    }
    await rename(id, tag);
    expect((await read(id, { "if-none-match": tag })).data.coupon.name).toBe("New");
  });

  test("gives the new body when it changes with no new version", async () => {
    const { id } = await app.newCoupon();
    const get = (headers?) => app.admin.get(operations.coupon, { id }, headers);
    const { etag } = (await get()).headers;
    // As the passing of time would end it.
    await app.sql("UPDATE coupons SET ends_at = now() - interval '1s' WHERE id = $1", [id]);
    const { data } = await get({ "if-none-match": etag });
    expect(data.coupon).toMatchObject({ status: "ENDED", version: 1 });
  });

  test("works on a plain GET with only a credential", async () => {
    const { id, tag } = await tagged();
    const search = new URLSearchParams({ query: READ, variables: JSON.stringify({ id }) });
    const headers = { authorization: `Bearer ${app.admin.token}`, "if-none-match": tag };
    expect((await send(`${app.url}/graphql?${search}`, { headers })).status).toBe(304);
  });

  test("is 412 on a POST, and nothing is written", async () => {
    const { id } = await tagged();
    const response = await app.admin.post(operations.pauseCoupon, { id }, { "if-none-match": "*" });
    expect(response.status).toBe(412);
    expect(await versionOf(id)).toBe(1);
  });
});
