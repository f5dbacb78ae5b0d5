import { beforeAll, describe, expect, test } from "@jest/globals";
import { randomBytes } from "node:crypto";
import { useApp } from "../support/app.ts";
import { requires } from "../support/requires.ts";
import { backdate } from "./sale.ts";

requires("postgres");

describe("with an event in the outbox, and no right to write", () => {
  const app = useApp();
  const settings = {};

  beforeAll(async () => {
    const { id } = await app.newCoupon();
    await app.servers[0].stop();
    await backdate(app, id, [[new Date().toISOString()]]);
    const username = `reader_${randomBytes(6).toString("hex")}`;
    await app.sql(`CREATE ROLE ${username} LOGIN PASSWORD 'p' IN ROLE pg_read_all_data`);
    const url = (parts) => ({
      DATABASE_URL: Object.assign(new URL(app.env.DATABASE_URL), parts).href,
    });
    settings.role = url({ username, password: "p" });
    settings.database = url({ search: "options=-cdefault_transaction_read_only%3Don" });
  });

  test("a read-only role gets a whole report", async () => {
    expect(await app.cli(["report"], settings.role)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^All +1 +0$/m),
    });
  });

  test.each([
    ["role", /^coupond: .*permission denied for table api_keys.*\n$/],
    ["database", /^coupond: .*is a standby, or is read-only\n$/],
  ])("a command that writes says that the %s is the cause", async (kind, message) => {
    expect(await app.cli(["keys", "create", "Ann", "--role", "reader"], settings[kind])).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});

describe("with years of sales", () => {
  const app = useApp();

  test("no read of a report runs into the database's timeout", async () => {
    for (let n = 0; n < 200; n++) await app.newCoupon();
    await app.servers[0].stop();
    await app.sql(`
      UPDATE coupons SET created_at = now() - interval '1001 days';
      INSERT INTO coupon_stats
      SELECT id, '', date_trunc('day', created_at, 'UTC') + n * interval '24 hours', n, 0, 0, 0, 0, 0, 0
      FROM coupons, generate_series(1, 1000) n`);
    expect(await app.cli(["report"], { COUPOND_DATABASE_TIMEOUT_MS: "2000" })).toMatchObject({
      stderr: "",
      stdout: expect.stringMatching(/^All +200,000 +0$/m),
    });
  });
});
