import { describe, expect, test } from "@jest/globals";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { useApp } from "../support/app.ts";
import { freshDatabase, migratedDatabase } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce } from "../support/outcomes.ts";
import { startPgBouncer } from "../support/pgbouncer.js";
import { sql } from "../support/postgres.js";
import { requires } from "../support/requires.ts";
import { useTempFolders } from "../support/temp-folder.ts";
import { loadFirstRelease } from "../upgrade/released-data.ts";
import { useWebhooks } from "../webhooks/receiver.ts";
import { rowsIn, structureOf, succeed } from "./compare.ts";

requires("postgres");
const tempFolder = useTempFolders();

/** Backs one database up and restores it into another, each named by its settings. */
async function copy(from, to) {
  const file = join(tempFolder(), "coupond.backup");
  await succeed(["backup", file], from);
  return succeed(["restore", file], to);
}

describe("in the middle of a rush on two instances", () => {
  const app = useApp({ instances: 2 });

  test("a backup has every claim acknowledged before it, and verify finds it consistent", async () => {
    const { id: couponId } = await app.newCoupon({ quantity: 1e6, perUserLimit: null });
    const acknowledged = [];
    let done = false;
    const rush = atOnce(8, async (n) => {
      while (!done) {
        const { id } = (await app.service.claimCoupon({ couponId, userId: `u${n}` })).claim;
        await app.service.redeemClaim({ id, order: { id, subtotal: 1000, currency: "USD" } });
        acknowledged.push(id);
      }
    });
    await eventually(() => acknowledged.length >= 100);
    const before = [...acknowledged];
    const file = join(tempFolder(), "coupond.backup");
    await succeed(["backup", file], app.env).finally(() => (done = true));
    await rush;

    const DATABASE_URL = await freshDatabase();
    await succeed(["restore", file], { DATABASE_URL });
    const ids = (await sql(DATABASE_URL, "SELECT id FROM claims")).map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(before));
    expect(await succeed(["verify"], { DATABASE_URL })).toContain("no mismatches");
  });
});

describe("the event feed", () => {
  const { app, receiver, expectWholeFeed, claimMany } = useWebhooks();

  test("webhooks go on from their position, and only cursors from before the backup work", async () => {
    const cursorAtEnd = async () => (await app.service.events({ first: 100 })).pageInfo.endCursor;
    await claimMany(2);
    await expectWholeFeed();
    await eventually(() => app.count("event_consumers WHERE name = 'webhook' AND position = 3"));
    const early = await cursorAtEnd();
    receiver.answer = () => 500;
    await claimMany(1);

    const DATABASE_URL = await freshDatabase();
    await copy(app.env, { DATABASE_URL });
    await claimMany(1);
    const late = await cursorAtEnd();
    await app.servers[0].stop();
    receiver.answer = () => 204;
    app.servers[0] = await app.start({ DATABASE_URL });

    await claimMany(3);
    expect(await expectWholeFeed()).toHaveLength(3 + 2 + 4);
    expect((await app.service.events({ after: early })).nodes[0].id).toBe("evt_4");
    await expect(app.service.events({ after: late })).rejects.toMatchObject({
      code: "BAD_USER_INPUT",
    });
  });
});

describe("a backup of the tables that 0.1.0 left", () => {
  const app = useApp();

  test("is migrated as it is restored, and gives the answers that 0.1.0 gave", async () => {
    const folder = tempFolder();
    const [old, DATABASE_URL] = [await freshDatabase(), await freshDatabase()];
    const { answers } = await loadFirstRelease(old, folder);

    const file = join(folder, "old.backup");
    await succeed(["backup", file], { DATABASE_URL: old });
    expect(await sql(old, "SELECT count(*) FROM _prisma_migrations")).toEqual([{ count: 1 }]);
    expect((await app.cli(["restore", file])).stderr).toContain("newer than the backup's");
    await succeed(["restore", file], { DATABASE_URL });

    expect(await structureOf(DATABASE_URL)).toEqual(await structureOf(app.env.DATABASE_URL));
    const { admin } = app.on(await app.start({ DATABASE_URL }));
    expect(answers.length).toBeGreaterThan(50);
    for (const { query, answer } of answers) {
      expect({ query, answer: Object.values(await admin.query(query))[0] }).toEqual({
        query,
        answer,
      });
    }
    expect(await succeed(["verify"], { DATABASE_URL })).toContain("no mismatches");
  });
});

describe("on PostgreSQL as a team would set it up", () => {
  const app = useApp();

  async function newRole(url) {
    const [username, password] = [`role_${randomBytes(4).toString("hex")}`, "password"];
    await sql(url, `CREATE ROLE ${username} LOGIN PASSWORD '${password}'`);
    return [username, Object.assign(new URL(url), { username, password }).href];
  }

  test("a role that only reads backs up, and a schema's owner restores beside other tables", async () => {
    await app.user("ann").claimCoupon({ couponId: (await app.newCoupon()).id });
    await app.servers[0].stop();
    await app.sql("INSERT INTO pending_events VALUES (77, 0, '[]')");
    const [reader, readerUrl] = await newRole(app.env.DATABASE_URL);
    await app.sql(`GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${reader}`);
    const expected = await rowsIn(app.env);
    await app.sql("CREATE TABLE data (id serial); ALTER TABLE coupons ADD note text");

    const target = await freshDatabase();
    const [owner, ownerUrl] = await newRole(target);
    await sql(target, `CREATE SCHEMA shop AUTHORIZATION ${owner}`);
    const DATABASE_URL = `${ownerUrl}?options=-csearch_path%3Dshop`;
    await sql(DATABASE_URL, "CREATE TABLE data AS SELECT 'kept' AS text");

    expect(await copy({ DATABASE_URL: readerUrl }, { DATABASE_URL })).toContain('"coupons.note"');
    expect(await rowsIn({ DATABASE_URL })).toEqual([...expected, "data(kept)"].sort());
    const next = await sql(DATABASE_URL, "SELECT nextval('pending_events_id_seq')");
    expect(next).toEqual([{ nextval: 78 }]);
  });

  describe("behind a pooler in transaction mode", () => {
    requires("pgbouncer");

    test("both commands work", async () => {
      const [source, target] = [await migratedDatabase(), await freshDatabase()];
      await sql(source, "INSERT INTO api_keys VALUES ('key_1', 'Ann', 'ADMIN', '', now())");
      const pooler = await startPgBouncer(source);
      const pooled = (url) => ({
        DATABASE_URL: Object.assign(new URL(url), { port: new URL(pooler.url).port }).href,
      });
      await copy(pooled(source), pooled(target)).finally(pooler.stop);
      expect(await rowsIn({ DATABASE_URL: target })).toEqual(
        await rowsIn({ DATABASE_URL: source }),
      );
    });
  });
});

test("an outbox that is larger than the heap goes through", async () => {
  const [source, target] = [await migratedDatabase(), await freshDatabase()];
  await sql(
    source,
    `INSERT INTO pending_events (count, events)
     SELECT 0, json_build_array(repeat('x', 400000)) FROM generate_series(1, 250)`,
  );
  const NODE_OPTIONS = "--max-old-space-size=64";
  await copy({ DATABASE_URL: source, NODE_OPTIONS }, { DATABASE_URL: target, NODE_OPTIONS });
  expect(await sql(target, "SELECT count(*) FROM pending_events")).toEqual([{ count: 250 }]);
});
