import { expect, test } from "@jest/globals";
import { readdirSync } from "node:fs";
import { CREDENTIALS } from "../support/credentials.js";
import { freePort } from "../support/process.js";
import { runCli } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";

const tempFolder = useTempFolders();
const NOWHERE = `127.0.0.1:${await freePort()}`;
const JWKS = { COUPOND_JWKS_URL: `http://${NOWHERE}/keys` };

/** What `serve` says as it refuses to start. */
async function refusal(env) {
  const folder = tempFolder();
  const { code, stderr } = await runCli(["serve"], { PORT: "0", COUPOND_DATA_DIR: folder, ...env });
  expect(code).toBe(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(readdirSync(folder)).toEqual([]);
  return stderr;
}

test.each([
  [
    "a database and no admin key",
    { DATABASE_URL: `postgres://${NOWHERE}/db` },
    /set COUPOND_ADMIN_KEYS/,
  ],
  [
    "a schema it would ignore",
    { DATABASE_URL: `postgres://${NOWHERE}/db?schema=app` },
    /search_path/,
  ],
  ["redis-lock and no Redis", { COUPOND_STRATEGY: "redis-lock" }, /redis-lock.*set REDIS_URL/],
  ["redis-watchdog and no Redis", { COUPOND_STRATEGY: "redis-watchdog" }, /set REDIS_URL/],
  ["an unknown strategy", { COUPOND_STRATEGY: "fast" }, /COUPOND_STRATEGY.*batch, row-lock/],
  ["a key set and no audience", { ...JWKS, COUPOND_JWT_ISSUER: "id" }, /COUPOND_JWT_AUDIENCE/],
  ["a key set and a secret", { ...JWKS, ...CREDENTIALS }, /not both/],
  [
    "one key in two roles",
    { ...CREDENTIALS, COUPOND_SERVICE_KEYS: CREDENTIALS.COUPOND_ADMIN_KEYS },
    /COUPOND_SERVICE_KEYS.*COUPOND_ADMIN_KEYS/,
  ],
])("start-up refuses %s, and says what to set", async (_, env, advice) => {
  expect(await refusal(env)).toMatch(advice);
});

test("every bad setting is named at once, and no value is repeated", async () => {
  const env = {
    PORT: "eighty",
    DATABASE_URL: `mysql://app:hunter2@${NOWHERE}/db`,
    REDIS_URL: NOWHERE,
    COUPOND_ADMIN_KEYS: "short-key",
    COUPOND_JWT_SECRET: "short-secret",
    COUPOND_POOL_SIZE: "2.75",
    COUPOND_LOCK_LEASE_MS: "-40",
    COUPOND_CORS_ORIGINS: "*",
    COUPOND_LOG_LEVEL: "loud",
  };
  const message = await refusal(env);
  for (const [name, value] of Object.entries(env)) {
    expect(message).toContain(`${name}: `);
    expect(message).not.toContain(value);
  }
});

test("an unreachable database is named without its password", async () => {
  const DATABASE_URL = `postgres://app:hunter2@${NOWHERE}/db`;
  const message = await refusal({ ...CREDENTIALS, DATABASE_URL });
  expect(message).toContain(`cannot connect to PostgreSQL at ${NOWHERE}`);
  expect(message).not.toContain("hunter2");
});
