import { expect, test } from "@jest/globals";
import { createHash } from "node:crypto";
import { useApp } from "../support/app.ts";
import { outcome } from "../support/outcomes.ts";
import { useSockets } from "../subscriptions/sockets.ts";

const app = useApp();
const sockets = useSockets();
const create = (name, role = "READER") => app.admin.createKey({ name, role });

test("a new key works at once, and says who it is", async () => {
  const { key, secret } = await create("  Finance  ");
  expect(key).toMatchObject({ name: "Finance", role: "READER", revokedAt: null });
  expect(await app.bearer(secret).viewer()).toMatchObject({
    role: "READER",
    name: "Finance",
    keyId: key.id,
  });
  expect(await app.service.viewer()).toMatchObject({ role: "SERVICE", name: null, keyId: null });
});

test("only a secret's digest is stored, and the digest is no credential", async () => {
  const { key, secret } = await create("Till");
  const [row] = await app.sql("SELECT * FROM api_keys WHERE id = $1", [key.id]);
  expect(row.digest).toBe(createHash("sha256").update(secret).digest("hex"));
  expect(JSON.stringify([row, app.servers[0].lines])).not.toContain(secret.slice(-32));
  for (const token of [row.digest, `coupond_${row.digest}`, key.id]) {
    await expect(app.bearer(token).viewer()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  }
});

test("a revoked key stops at once on the instance that revoked it, and stays listed", async () => {
  const [{ key, secret }, other] = [await create("Leaver"), await create("Stayer")];
  const [socket, otherSocket] = await Promise.all(
    [secret, other.secret].map((token) => sockets.connect(app, { token })),
  );
  const revoked = await app.admin.revokeKey({ id: key.id });
  expect(revoked).toMatchObject({ key: { revokedAt: expect.any(String) }, secret: null });

  await expect(app.bearer(secret).viewer()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  expect(await socket.closed).toMatchObject({
    code: 4403,
    reason: expect.stringContaining("revoked"),
  });
  await otherSocket.watch((await app.newCoupon()).id).sees({ version: 1 });
  expect(await app.admin.revokeKey({ id: key.id })).toEqual(revoked);
  expect((await app.admin.keys()).slice(-2)).toEqual([revoked.key, other.key]);
});

test.each(["key_none", `key_${"0".repeat(25)}`, "\0"])("revoking %j is NOT_FOUND", async (id) => {
  expect(outcome(await app.admin.revokeKey({ id }))).toBe("NOT_FOUND");
});

test.each(["", "  ", "x".repeat(201), "a\nb", "a\x1b[2Jb", "a\0b", "a\u202eb", "\ud800"])(
  "the name %j is refused",
  async (name) => {
    const { code, problems } = await create(name);
    expect([code, problems[0].path]).toEqual(["INVALID_INPUT", ["name"]]);
  },
);

test("events name the stored key, even once it is revoked, and nobody else", async () => {
  const name = `Zoë "O'Neil"; <b>--</b>`;
  const { key, secret } = await create(name, "EDITOR");
  const { id: couponId } = await app.newCoupon();
  await app.user(key.id).claimCoupon({ couponId });
  await app.bearer(secret).pauseCoupon({ id: couponId });
  await app.admin.revokeKey({ id: key.id });
  const { events } = await app.admin.query(
    `{ events(couponId: "${couponId}") { nodes { actor actorName } } }`,
  );
  expect(events.nodes).toMatchObject([
    { actorName: null },
    { actor: `user:${key.id}`, actorName: null },
    { actor: `editor:${key.id}`, actorName: name },
  ]);
});

test("concurrent calls cannot take the active keys past their limit", async () => {
  await app.sql(`INSERT INTO api_keys SELECT 'filler' || n, 'Filler', 'READER', n, now()
    FROM generate_series(1, 998 - (SELECT count(*) FROM api_keys WHERE revoked_at IS NULL)) n`);
  const results = await Promise.all([1, 2, 3, 4, 5].map(() => create("One of the last")));
  await app.sql("DELETE FROM api_keys WHERE name = 'Filler'");
  expect(results.filter(({ secret }) => secret)).toHaveLength(2);
  expect(results.find(({ code }) => code).message).toContain("limit of 1000 active keys");
});
