// No promise may rest on a session's settings: a reload or a pooler can take them away.
import { afterAll, describe, expect, test } from "@jest/globals";
import pg from "pg";
import { rushThrough } from "../faults/rush.ts";
import { useApp } from "../support/app.ts";
import { freshDatabase } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, tally } from "../support/outcomes.ts";
import { startPgBouncer } from "../support/pgbouncer.js";
import { sql, startPostgres } from "../support/postgres.js";
import { readiness, untilAllSay } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { whileLocked } from "../support/row-lock.ts";
import { codeOf } from "./cluster.ts";

requires("postgres");
const TIMEOUTS = { COUPOND_DATABASE_TIMEOUT_MS: "3000", COUPOND_LOCK_TIMEOUT_MS: "700" };

/** A commit that does not ask for a flush then stays in memory, and a kill loses it. */
const startLazyPostgres = () => startPostgres({ settings: { wal_writer_delay: "10s" } });

async function expectCommitsFlushed(app, postgres) {
  const setbacks = await rushThrough(app, async (setbacks) => {
    await postgres.kill();
    await eventually(() => setbacks.size > 0);
    await postgres.restart();
    await untilAllSay(app, 200);
  });
  expect(setbacks).toContain("UNAVAILABLE");
}

describe("a server that is reloaded with synchronous_commit = off", () => {
  let postgres;
  const app = useApp({
    env: async () => ({ DATABASE_URL: (postgres = await startLazyPostgres()).url }),
  });
  afterAll(() => postgres.stop());

  test("still flushes the commits of connections that were open before", async () => {
    await atOnce(20, () => app.newCoupon());
    await postgres.reload({ synchronous_commit: "off" });
    await expectCommitsFlushed(app, postgres);
  });
});

describe("two instances behind PgBouncer in transaction mode", () => {
  requires("pgbouncer");
  let postgres, pooler;
  const app = useApp({
    instances: 2,
    async env() {
      postgres = await startLazyPostgres();
      await postgres.reload({ synchronous_commit: "off" });
      const settings = { default_pool_size: 6, server_login_retry: 1 };
      pooler = await startPgBouncer(postgres.url, { settings });
      await atOnce(6, () => sql(pooler.url, "SELECT pg_sleep(0.3)"));
      return { DATABASE_URL: pooler.url, COUPOND_LOCK_TIMEOUT_MS: "4000" };
    },
  });
  afterAll(async () => {
    await pooler.stop();
    await postgres.stop();
  });

  test("serve claims, edits, checkout, lists and events", async () => {
    const { id } = await app.newCoupon({ quantity: 30 });
    const claim = (n, more?) => app.service.claimCoupon({ couponId: id, userId: `u${n}`, ...more });
    const exact = await atOnce(8, (n) => claim(`exact-${n}`, { expectedVersion: 1 }));
    expect(tally(exact)).toEqual({ OK: 1, VERSION_CONFLICT: 7 });
    expect(tally(await atOnce(40, claim))).toEqual({ OK: 29, SOLD_OUT: 11 });

    const edit = (n) =>
      app.admin.updateCoupon({ id, expectedVersion: 31, patch: { name: `N${n}` } });
    expect(tally(await atOnce(8, edit))).toEqual({ OK: 1, VERSION_CONFLICT: 7 });

    const { nodes: claims } = await app.service.claims({ couponId: id, first: 100 });
    for (const step of [app.service.reserveClaim, app.service.redeemClaim]) {
      const steps = claims.map(({ id }) =>
        step({ id, order: { id, subtotal: 1000, currency: "USD" } }),
      );
      expect(tally(await Promise.all(steps))).toEqual({ OK: 30 });
    }
    expect((await app.admin.coupons()).nodes).toMatchObject([{ id, stock: 0 }]);
    expect((await app.admin.events({ couponId: id, first: 100 })).nodes).toHaveLength(92);
    expect(await app.cli(["verify"])).toMatchObject({ code: 0 });
  });

  test("store the times that they were given, whatever the server's zone", async () => {
    const endsAt = "2099-01-01T00:00:00.000Z";
    const ids = (await atOnce(12, () => app.newCoupon({ endsAt }))).map(({ id }) => id);
    expect(await app.count("coupons WHERE id = ANY($1) AND ends_at = $2", [ids, endsAt])).toBe(12);
  });

  test("give up on a locked row, and on a slow statement", async () => {
    const { id: couponId } = await app.newCoupon();
    const server = await app.start(TIMEOUTS);
    const claim = (userId) => codeOf(app.on(server).service.claimCoupon({ couponId, userId }));
    const codes = await whileLocked(app, couponId, () => atOnce(4, (n) => claim(`u${n}`)));
    expect(codes).toEqual(Array(4).fill("CONTENDED"));

    await app.sql(`
      CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
      CREATE TRIGGER dawdle BEFORE INSERT ON claims
        FOR EACH ROW WHEN (NEW.user_id = 'slow') EXECUTE FUNCTION dawdle()`);
    expect(await claim("slow")).toBe("UNAVAILABLE");
    // Only the server's own timeout frees the row: a sleeping backend misses a closed socket.
    await eventually(async () => (await claim("ann")) === "OK");
    await server.stop();
  });

  test("leave no setting behind for the pooler's other clients", async () => {
    const changed = `SELECT name FROM pg_settings, pg_sleep(0.2)
      WHERE source = 'session' AND name <> 'application_name'`;
    expect((await atOnce(6, () => app.sql(changed))).flat()).toEqual([]);
  });

  test("flush every commit, though the server's default is not to", async () => {
    await expectCommitsFlushed(app, postgres);
  });
});

describe.each([
  ["has no server connection to lend", { default_pool_size: 2, query_wait_timeout: 2 }],
  ["keeps its clients waiting for ever", { default_pool_size: 2, query_wait_timeout: 0 }],
  // One more than the instance can open, or the admin console could find no room.
  ["takes no more clients", { max_client_conn: 3 }],
])("a pooler that %s", (_, settings) => {
  requires("pgbouncer");
  let pooler;
  const app = useApp({
    async env() {
      pooler = await startPgBouncer(await freshDatabase(), { settings });
      return { DATABASE_URL: pooler.url, COUPOND_POOL_SIZE: "2", ...TIMEOUTS };
    },
  });
  afterAll(() => pooler.stop());

  /** Opens a transaction through the pooler, or gives nothing if it is refused. */
  async function occupy() {
    const client = new pg.Client(pooler.url).on("error", () => {});
    return client
      .connect()
      .then(() => client.query("BEGIN"))
      .then(
        () => client,
        () => undefined,
      );
  }

  test("gives UNAVAILABLE and not ready, until it has room", async () => {
    const { id: couponId } = await app.newCoupon();
    const claim = () => codeOf(app.service.claimCoupon({ couponId, userId: "ann" }));
    // Frozen, the instance cannot take back the connections that the pooler is told to drop.
    process.kill(app.servers[0].pid, "SIGSTOP");
    const admin = Object.assign(new URL(pooler.url), { pathname: "pgbouncer" }).href;
    const database = new URL(pooler.url).pathname.slice(1);
    await sql(admin, `KILL ${database}`);
    await sql(admin, `RESUME ${database}`);
    const others = [];
    const room = settings.max_client_conn ?? settings.default_pool_size;
    while (others.length < room) others.push(await eventually(occupy));
    process.kill(app.servers[0].pid, "SIGCONT");

    expect([await claim(), await claim(), await claim()]).toEqual(Array(3).fill("UNAVAILABLE"));
    expect(await readiness(app)).toBe(503);

    await Promise.all(others.map((client) => client.end()));
    await untilAllSay(app, 200);
    await eventually(async () => (await claim()) === "OK");
    expect(await app.count("claims")).toBe(1);
  });
});
