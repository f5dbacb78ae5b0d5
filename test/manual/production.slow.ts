// The set-ups that the manual gives to operators, made as it prints them.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { randomBytes } from "node:crypto";
import { chownSync, readFileSync } from "node:fs";
import { cart, newPromo } from "../codes/cart.ts";
import { readToEnd } from "../events/follow.ts";
import { useApp } from "../support/app.ts";
import { makeCertificate } from "../support/certificate.ts";
import { freshDatabase } from "../support/database.ts";
import { outcome } from "../support/outcomes.ts";
import { account, sql, startPostgres } from "../support/postgres.js";
import { untilReady } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { runCli } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";
import { loadFirstRelease } from "../upgrade/released-data.ts";

requires("postgres");
const tempFolder = useTempFolders();

describe("a role with no right to change tables, across the upgrade from 0.1.0", () => {
  const [owner, service] = [1, 2].map(() => `role_${randomBytes(6).toString("hex")}`);
  const [grants] = readFileSync("docs/production.md", "utf8").match(/^GRANT USAGE ON SCHEMA[^`]+/m);

  const app = useApp({
    async env() {
      for (const role of [owner, service]) {
        await sql(process.env.TEST_POSTGRES_URL, `CREATE ROLE ${role} LOGIN PASSWORD 'p'`);
      }
      const url = await freshDatabase(`OWNER ${owner}`);
      const as = (username) => Object.assign(new URL(url), { username, password: "p" }).href;
      await loadFirstRelease(as(owner), tempFolder());
      await sql(as(owner), grants.replaceAll("coupond_service", service));
      expect(await runCli(["migrate"], { DATABASE_URL: as(owner) })).toMatchObject({ code: 0 });
      return { DATABASE_URL: as(service) };
    },
  });

  test("serves checkout, pools, keys, events and erasure", async () => {
    await expect(app.sql("CREATE TABLE mine ()")).rejects.toThrow("permission denied");
    await untilReady(app);
    const coupon = await newPromo(app);
    const { redeem, refund, userId } = cart(app.service, coupon);
    const results = [
      await refund((await redeem()).claim),
      await app.admin.generateCodes({ couponId: coupon.id, count: 5 }),
      await app.admin.createKey({ name: "Finance", role: "READER" }),
      await app.admin.eraseUser({ userId }),
    ];
    expect(results.map(outcome)).toEqual(["OK", "OK", "OK", "OK"]);
    const { events } = await readToEnd(app.service, { couponId: coupon.id });
    expect(events.at(-1).type).toBe("codes.added");
    expect(await app.cli(["verify"])).toMatchObject({ code: 0 });
  });
});

describe("a server that has its own certificate, and takes only TLS", () => {
  let postgres, certFile;
  beforeAll(async () => {
    const folder = tempFolder();
    const files = makeCertificate(folder, "DNS:localhost");
    const { uid, gid } = account();
    if (uid) for (const path of [folder, files.keyFile]) chownSync(path, uid, gid);
    certFile = files.certFile;
    postgres = await startPostgres({
      settings: { ssl: "on", ssl_cert_file: certFile, ssl_key_file: files.keyFile },
    });
    await sql(
      postgres.url,
      `DO $$ BEGIN EXECUTE format('COPY (SELECT %L) TO %L',
         'hostssl all all all scram-sha-256', current_setting('hba_file')); END $$;
       SELECT pg_reload_conf()`,
    );
  });
  afterAll(() => postgres.stop());

  const migrate = (search, hostname = "localhost", env = {}) => {
    const url = Object.assign(new URL(postgres.url), { hostname, search });
    return runCli(["migrate"], { DATABASE_URL: url.href.replace("ca.pem", certFile), ...env });
  };

  test.each(["sslmode=verify-full&sslrootcert=ca.pem", "sslmode=no-verify"])(
    "is reached with %s",
    async (search) => expect(await migrate(search)).toMatchObject({ code: 0 }),
  );

  test.each([
    ["", "localhost", "no encryption"],
    ["sslmode=verify-full", "localhost", "self-signed certificate"],
    ["sslmode=require", "localhost", "self-signed certificate"],
    ["sslmode=prefer", "localhost", "self-signed certificate"],
    ["sslmode=verify-full&sslrootcert=ca.pem", "127.0.0.1", "does not match"],
  ])("is not reached with %j at %s: %s", async (search, host, reason) => {
    const refusal = { code: 1, stderr: expect.stringContaining(reason) };
    expect(await migrate(search, host)).toMatchObject(refusal);
  });

  test("is reached with verify-full once Node trusts its authority", async () => {
    const env = { NODE_EXTRA_CA_CERTS: certFile };
    expect(await migrate("sslmode=verify-full", "localhost", env)).toMatchObject({ code: 0 });
  });
});
