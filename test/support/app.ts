import { afterAll, beforeAll } from "@jest/globals";
import { createClient } from "./client.ts";
import { ADMIN_KEY, CREDENTIALS, SERVICE_KEY, userToken } from "./credentials.js";
import { migratedDatabase } from "./database.ts";
import { embeddedSql } from "./embedded.ts";
import { sql } from "./postgres.js";
import { programs } from "./programs.js";
import { startRedis } from "./redis.js";
import { requires } from "./requires.ts";
import { runCli, startServer } from "./server.js";
import { useTempFolders } from "./temp-folder.ts";

/** Settings under which no wait runs out, so that a slow machine alone causes no CONTENDED. */
export const PATIENT = { COUPOND_LOCK_TIMEOUT_MS: "60000", COUPOND_DATABASE_TIMEOUT_MS: "120000" };

/** The opposite, for a test of giving up. */
export const IMPATIENT = { COUPOND_LOCK_TIMEOUT_MS: "1000" };

/** A client for each kind of caller. */
function callers(nextUrl) {
  return {
    admin: createClient(nextUrl, ADMIN_KEY),
    service: createClient(nextUrl, SERVICE_KEY),
    anonymous: createClient(nextUrl),
    user: (userId, claims?) => createClient(nextUrl, userToken(userId, claims)),
    bearer: (token) => createClient(nextUrl, token),
  };
}

/** Creates a PUBLIC coupon of 10 units, or as `input` says, and resolves with it. */
export async function newCoupon(admin, input = {}) {
  const defaults = { name: "Sale", visibility: "PUBLIC", quantity: 10 };
  const result = await admin.createCoupon({
    input: { ...defaults, discount: { percentOff: 10 }, ...input },
  });
  if (!result.coupon) throw new Error(`createCoupon was refused: ${JSON.stringify(result)}`);
  return result.coupon;
}

/**
 * Runs servers on a fresh database for the tests of this file or `describe` block. Its callers take
 * the instances in turn. `env` may be a function, for values that an earlier `beforeAll` makes.
 * Without PostgreSQL, one instance runs on the embedded database and more are skipped.
 */
export function useApp({ instances = 1, redis = false, env = {} } = {}) {
  if (instances > 1) requires("postgres");
  if (redis) requires("redis");

  const started = [];
  let turn = 0;
  const app = {
    servers: [],
    env: undefined,
    redis: undefined,
    get url() {
      return app.servers[0].url;
    },
    ...callers(() => app.servers[turn++ % app.servers.length].url),
    /** Callers that stay with one server, given as a handle or as its place in `servers`. */
    on: (server) => callers(() => (app.servers[server] ?? server).url),
    newCoupon: (input?) => newCoupon(app.admin, input),
    /** Starts one more server on the same data. It is not added to `servers`. */
    async start(overrides = {}) {
      const server = await startServer({ ...app.env, ...overrides });
      started.push(server);
      return server;
    },
    cli: (args, overrides = {}) => runCli(args, { ...app.env, ...overrides }),
    sql: (text, values?) =>
      app.env.DATABASE_URL
        ? sql(app.env.DATABASE_URL, text, values)
        : embeddedSql(app.env.COUPOND_DATA_DIR, text, values),
    /** For example `count("claims WHERE coupon_id = $1", [id])`. */
    count: async (from, values?) =>
      (await app.sql(`SELECT count(*) FROM ${from}`, values))[0].count,
    claimRows: (couponId) => app.count("claims WHERE coupon_id = $1", [couponId]),
  };

  afterAll(async () => {
    await Promise.all(started.map((server) => server.kill()));
    await app.redis?.stop();
  });
  const tempFolder = useTempFolders();

  beforeAll(async () => {
    if (redis) app.redis = await startRedis();
    const given = typeof env === "function" ? await env() : env;
    app.env = {
      ...CREDENTIALS,
      COUPOND_DATA_DIR: tempFolder(),
      DATABASE_URL:
        programs.postgres && !("DATABASE_URL" in given) ? await migratedDatabase() : undefined,
      REDIS_URL: app.redis?.url,
      ...given,
    };
    app.servers = await Promise.all(Array.from({ length: instances }, () => app.start()));
  });

  return app;
}
