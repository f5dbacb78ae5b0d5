import { afterEach, expect, test } from "@jest/globals";
import pg from "pg";
import { newCoupon, PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { readiness } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { waitingForLocks } from "../support/row-lock.ts";
import { codeOf } from "./cluster.ts";

requires("postgres");
const app = useApp({ env: { COUPOND_LOCK_TIMEOUT_MS: "1500" } });

let migration;
afterEach(() => migration.end());

async function beginMigration() {
  migration = new pg.Client(app.env.DATABASE_URL);
  await migration.connect();
  await migration.query("BEGIN; LOCK storage_format");
}

test("a read that a long migration keeps waiting says UNAVAILABLE", async () => {
  const { id } = await app.newCoupon();
  await beginMigration();
  const calls = [app.admin.coupon({ id }), app.admin.coupons(), app.admin.events()];
  expect(await Promise.all(calls.map(codeOf))).toEqual(calls.map(() => "UNAVAILABLE"));
});

test("once a migration has raised the format, an older instance is not ready and writes nothing", async () => {
  const { id } = await app.newCoupon();
  const { claim } = await app.service.claimCoupon({ couponId: id, userId: "ann" });
  const stored = () =>
    app.sql("SELECT id, version FROM coupons UNION ALL SELECT id, version FROM claims ORDER BY id");
  const before = await stored();
  const patient = await app.start(PATIENT);

  await beginMigration();
  const heldUp = codeOf(newCoupon(app.on(patient).admin));
  await eventually(() => waitingForLocks(app));
  await migration.query(
    "UPDATE storage_format SET oldest_supported = oldest_supported + 1; COMMIT",
  );
  expect(await heldUp).toBe("UNAVAILABLE");

  const calls = [
    app.service.claimCoupon({ couponId: id, userId: "bob" }),
    app.service.cancelClaim({ id: claim.id }),
    app.admin.pauseCoupon({ id }),
    app.admin.coupon({ id }),
    app.admin.coupons(),
  ];
  expect(await Promise.all(calls.map(codeOf))).toEqual(calls.map(() => "UNAVAILABLE"));
  expect(await readiness(app)).toBe(503);
  expect(await stored()).toEqual(before);
  await eventually(() =>
    app.servers[0].lines.some((line) => line.includes("upgrade this instance")),
  );
});
