import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { problemPaths } from "../support/outcomes.ts";
import { codePage, codesOf, numbered, poolOf } from "./pool.ts";

const app = useApp({ env: { COUPOND_LOG_LEVEL: "debug" } });
const { admin, service } = app;

async function newPool(codes, input = {}) {
  const coupon = await app.newCoupon(input);
  const { batchId } = await admin.addCodes({ couponId: coupon.id, codes });
  return { coupon, couponId: coupon.id, batchId };
}

const poolEvents = async (couponId) =>
  (await admin.events({ couponId, first: 100 })).nodes.filter(({ type }) => /^codes/.test(type));

describe("generateCodes", () => {
  test("fills each # with a character that is no vowel or look-alike, and continues a batch", async () => {
    const coupon = await app.newCoupon();
    expect(await poolOf(admin, coupon)).toBeNull();
    const given = { couponId: coupon.id, pattern: "Vip_#####-####-x" };
    const first = await admin.generateCodes({ ...given, count: 300 });
    expect(first).toMatchObject({ added: 300, existing: 0, taken: [] });
    const second = await admin.generateCodes({ ...given, count: 200, batchId: first.batchId });
    expect(second.batchId).toBe(first.batchId);

    const codes = await codesOf(app, coupon, { batchId: first.batchId });
    expect(new Set(codes).size).toBe(500);
    expect(codes.filter((code) => !/^Vip_\w{5}-\w{4}-x$/.test(code))).toEqual([]);
    const used = new Set(codes.flatMap((code) => [...code.slice(4, -2).replace("-", "")]));
    expect([...used].sort().join("")).toBe("23456789CDFHJKMNPQRTVWX");
    expect(await poolOf(service, coupon)).toEqual({ total: 500, unused: 500 });
  });

  test("gives the first answer again for the same key, even once archived, and refuses other input", async () => {
    const coupon = await app.newCoupon();
    const given = { couponId: coupon.id, count: 5, idempotencyKey: "mailing" };
    const first = await admin.generateCodes(given);
    await admin.archiveCoupon({ id: coupon.id });
    expect(await admin.generateCodes(given)).toEqual(first);
    expect((await admin.generateCodes({ ...given, count: 6 })).code).toBe("IDEMPOTENCY_KEY_REUSED");
    expect(await poolOf(admin, coupon)).toEqual({ total: 5, unused: 5 });
  });

  test("refuses a guessable pattern, counting what it has made in any pool and spelling", async () => {
    const [one, other] = [await app.newCoupon(), await app.newCoupon()];
    const generate = ({ id }, pattern, count) =>
      admin.generateCodes({ couponId: id, pattern, count });
    // Six characters make 148,035,889 codes.
    expect((await generate(one, "G-######", 149)).message).toMatch(/at least 7 # signs/);
    expect((await generate(one, "G-######", 100)).added).toBe(100);
    expect((await generate(other, "g###-###", 49)).message).toMatch(/the 100 that it has already/);
    expect((await generate(other, "g###-###", 48)).added).toBe(48);
  });

  test.each([
    [{ pattern: "FIXED" }, "pattern"],
    [{ pattern: "10% ########" }, "pattern"],
    [{ pattern: "#".repeat(65) }, "pattern"],
    [{ pattern: null }, "pattern"],
    [{ count: 0 }, "count"],
    [{ count: 10_001 }, "count"],
  ])("refuses %j", async (given, path) => {
    const { id: couponId } = await app.newCoupon();
    const result = await admin.generateCodes({ couponId, count: 1, ...given });
    expect([result.code, problemPaths(result)]).toEqual(["INVALID_INPUT", [path]]);
  });
});

describe("addCodes", () => {
  test("stores codes as given and in order, and counts repeats in any spelling as existing", async () => {
    const { coupon, couponId } = await newPool(["zeta-1", " Alpha_2 ", "00417"]);
    const codes = ["ZETA1", "new-one", "NEWONE", "O0417"];
    expect(await admin.addCodes({ couponId, codes })).toMatchObject({ added: 2, existing: 2 });
    expect(await codesOf(app, coupon)).toEqual(["zeta-1", "Alpha_2", "00417", "new-one", "O0417"]);
  });

  test("changes nothing when repeated, and its empty batch can be continued", async () => {
    const { coupon, couponId } = await newPool(["again-1"]);
    const { batchId, ...repeat } = await admin.addCodes({ couponId, codes: ["again-1"] });
    expect(repeat).toMatchObject({ added: 0, existing: 1 });
    expect((await admin.coupon({ id: couponId })).version).toBe(2);
    await admin.addCodes({ couponId, batchId, codes: ["again-2"] });
    expect(await codesOf(app, coupon, { batchId })).toEqual(["again-2"]);
  });

  test("names each malformed code, and adds none", async () => {
    const coupon = await app.newCoupon();
    const codes = ["fine-1", "4.00112E+11", "", "a-b", "x".repeat(65), "nul\0l"];
    const result = await admin.addCodes({ couponId: coupon.id, codes });
    expect(problemPaths(result)).toEqual([1, 2, 3, 4, 5].map((n) => `codes.${n}`));
    expect(await poolOf(admin, coupon)).toBeNull();
  });

  test("takes 10,000 codes in a call, and no more", async () => {
    const { id } = await app.newCoupon();
    const add = (count) => admin.addCodes({ couponId: id, codes: numbered("many", count) });
    await expect(add(10_001)).rejects.toMatchObject({ code: "TOO_COMPLEX" });
    expect((await add(10_000)).added).toBe(10_000);
  });

  test("finds neither an unknown coupon nor another coupon's batch", async () => {
    const { batchId } = await newPool(["theirs-1"]);
    const { id: couponId } = await app.newCoupon();
    const codes = ["mine-1"];
    expect(problemPaths(await admin.addCodes({ couponId: "\0", codes }))).toEqual(["couponId"]);
    expect(problemPaths(await admin.addCodes({ couponId, codes, batchId }))).toEqual(["batchId"]);
    expect(problemPaths(await admin.revokeCodes({ couponId, batchId }))).toEqual(["batchId"]);
  });
});

describe("revokeCodes", () => {
  test("takes codes as typed, and is safe to repeat", async () => {
    const { coupon, couponId } = await newPool(["lost-1", "lost-2", "kept-3"]);
    const given = { couponId, codes: [" LOST 1 ", "lost–2", "lost-2"] };
    expect(await admin.revokeCodes(given)).toMatchObject({ changed: 2, hasMore: false });
    expect(await admin.revokeCodes(given)).toMatchObject({ changed: 0, hasMore: false });
    await admin.addCodes({ couponId, codes: ["lost-1"] });
    expect(await codesOf(app, coupon, { status: "REVOKED" })).toEqual(["lost-1", "lost-2"]);
    expect(await codesOf(app, coupon, { status: "UNUSED" })).toEqual(["kept-3"]);
    expect(await poolOf(admin, coupon)).toEqual({ total: 3, unused: 1 });
    expect((await admin.coupon({ id: couponId })).version).toBe(3);
  });

  test("names each code that is not in this pool, and revokes none", async () => {
    await newPool(["elsewhere-1"]);
    const { coupon, couponId } = await newPool(["here-1"]);
    const result = await admin.revokeCodes({ couponId, codes: ["here-1", "elsewhere-1", "?"] });
    expect([result.code, problemPaths(result)]).toEqual(["NOT_FOUND", ["codes.1", "codes.2"]]);
    expect(await poolOf(admin, coupon)).toEqual({ total: 1, unused: 1 });
    expect((await admin.revokeCodes({ couponId })).code).toBe("INVALID_INPUT");
  });

  test("works through a large batch call by call, and spares a batch that lies inside it", async () => {
    const { coupon, couponId, batchId } = await newPool(["outer-1"]);
    await admin.addCodes({ couponId, codes: ["inner-1"] });
    await admin.generateCodes({ couponId, batchId, count: 10_000 });
    const revoke = () => admin.revokeCodes({ couponId, batchId });
    expect(await revoke()).toMatchObject({ changed: 10_000, hasMore: true });
    expect(await revoke()).toMatchObject({ changed: 1, hasMore: false });
    expect(await revoke()).toMatchObject({ changed: 0, hasMore: false });
    expect(await codesOf(app, coupon, { status: "UNUSED" })).toEqual(["inner-1"]);
  });
});

test("a used code lists its claim, keeps it when revoked, and does not come back", async () => {
  const { coupon, couponId, batchId } = await newPool(["spent-1", "spare-2"]);
  const { claim } = await service.claimCode({ code: "spent-1", userId: "ann" });
  expect((await admin.revokeCodes({ couponId, batchId })).changed).toBe(1);
  expect((await codePage(admin, coupon, { status: "USED" })).nodes).toEqual([
    { code: "spent-1", status: "USED", batchId, claim: { id: claim.id } },
  ]);
  expect((await poolEvents(couponId)).at(-1).data).toMatchObject({ revoked: 1, revokedUsed: 1 });

  await service.cancelClaim({ id: claim.id });
  expect(await codesOf(app, coupon, { status: "REVOKED" })).toEqual(["spent-1", "spare-2"]);
  expect(await poolOf(admin, coupon)).toEqual({ total: 2, unused: 0 });
});

test("an archived coupon takes no codes, but its codes can be revoked", async () => {
  const { couponId, batchId } = await newPool(["old-1"]);
  await admin.archiveCoupon({ id: couponId });
  expect((await admin.addCodes({ couponId, codes: ["old-2"] })).code).toBe("ARCHIVED");
  expect((await admin.generateCodes({ couponId, count: 1 })).code).toBe("ARCHIVED");
  expect((await admin.revokeCodes({ couponId, batchId })).changed).toBe(1);
});

test("near the last version, adding stops before revoking does", async () => {
  const { couponId } = await newPool(["late-1", "late-2"]);
  await app.sql("UPDATE coupons SET version = $2 WHERE id = $1", [couponId, 2 ** 31 - 2]);
  expect((await admin.generateCodes({ couponId, count: 1 })).code).toBe("VERSION_LIMIT_REACHED");
  const revoke = (code) => admin.revokeCodes({ couponId, codes: [code] });
  expect((await revoke("late-1")).changed).toBe(1);
  expect((await revoke("late-2")).code).toBe("VERSION_LIMIT_REACHED");
});

test("each change is one version and one event, and a stale edit is told of it", async () => {
  const { couponId, batchId } = await newPool(["told-1", "told-2"]);
  await admin.revokeCodes({ couponId, codes: ["told-1"] });
  expect((await poolEvents(couponId)).map(({ type, data }) => [type, data])).toEqual([
    ["codes.added", { version: 2, batchId, added: 2, total: 2, unused: 2 }],
    [
      "codes.revoked",
      { version: 3, batchId: null, revoked: 1, revokedUsed: 0, total: 2, unused: 1 },
    ],
  ]);
  const edit = await admin.updateCoupon({ id: couponId, expectedVersion: 2, patch: { name: "B" } });
  expect(edit).toMatchObject({ currentVersion: 3, changedFields: ["pool"] });
});

test("the database refuses more unused codes than there are", async () => {
  const { couponId } = await newPool(["counted-1"]);
  await expect(
    app.sql(`UPDATE coupons SET pool = pool || '{"unused": 2}' WHERE id = $1`, [couponId]),
  ).rejects.toThrow("coupons_unused_within_pool");
});

test("the list pages in order, and refuses another list's cursor", async () => {
  const { coupon } = await newPool(numbered("page-", 5));
  const first = await codePage(admin, coupon, { first: 3 });
  const rest = await codePage(admin, coupon, { first: 3, after: first.pageInfo.endCursor });
  expect([...first.nodes, ...rest.nodes].map(({ code }) => code)).toEqual(numbered("page-", 5));
  expect([first.pageInfo.hasNextPage, rest.pageInfo.hasNextPage]).toEqual([true, false]);
  expect(await codesOf(app, coupon, { batchId: "nonsense" })).toEqual([]);
  const after = (await admin.coupons({ first: 1 })).pageInfo.endCursor;
  await expect(codePage(admin, coupon, { after })).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
  });
});

describe("codes are secrets", () => {
  test("service keys, readers and end users can neither list nor change them, and end users see no counts", async () => {
    const { coupon, couponId, batchId } = await newPool(["private-1"]);
    const reader = app.bearer((await admin.createKey({ name: "Charts", role: "READER" })).secret);
    for (const client of [service, reader, app.user("ann")]) {
      for (const call of [
        () => codePage(client, coupon),
        () => client.addCodes({ couponId, codes: ["private-1"] }),
        () => client.generateCodes({ couponId, count: 1 }),
        () => client.revokeCodes({ couponId, batchId }),
      ]) {
        await expect(call()).rejects.toMatchObject({ code: "FORBIDDEN" });
      }
    }
    expect(await poolOf(app.user("ann"), coupon)).toBeNull();
  });

  test("none reaches an event, the log, a metric or an error, even when the database refuses it", async () => {
    const { couponId } = await newPool(["hush1", "hush2"]);
    await admin.revokeCodes({ couponId, codes: ["hush1"] });
    await service.claimCode({ code: "hush2", userId: "ann" });
    await app.sql("ALTER TABLE pool_codes ADD CONSTRAINT planted CHECK (code <> 'hush3')");
    const failure = await admin.addCodes({ couponId, codes: ["hush3"] }).catch(String);
    expect(failure).toContain("INTERNAL_SERVER_ERROR");
    const headers = { authorization: `Bearer ${admin.token}` };
    const seen = {
      failure,
      malformed: await admin.addCodes({ couponId, codes: ["hush 4"] }),
      unknown: await admin.revokeCodes({ couponId, codes: ["hush5"] }),
      used: await service.claimCode({ code: "hush2", userId: "bob" }),
      events: (await admin.events({ couponId })).nodes,
      metrics: (await send(`${app.url}/metrics`, { headers })).text,
      log: app.servers[0].lines.join("\n"),
    };
    expect(seen.events).toHaveLength(4);
    expect(seen.metrics).toContain("addCodes");
    expect(seen.log).toContain("planted");
    expect(JSON.stringify(seen)).not.toMatch(/hush ?\d/i);
  });
});
