import { expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import { readToEnd } from "../events/follow.ts";
import { useApp } from "../support/app.ts";
import { freshDatabase } from "../support/database.ts";
import { sql } from "../support/postgres.js";
import { requires } from "../support/requires.ts";
import { expectRecount, recount } from "./recount.ts";
import { statsOf } from "./sale.ts";

requires("postgres");
const app = useApp({
  async env() {
    const input = brotliDecompressSync(readFileSync("test/upgrade/fixtures/postgres.tar.br"));
    const dump = execFileSync("tar", ["-xO", "--wildcards", "*dump.sql"], { input });
    const DATABASE_URL = await freshDatabase();
    await sql(DATABASE_URL, dump.toString());
    return { DATABASE_URL };
  },
});

test("what 0.1.0 stored has its statistics, and can be searched", async () => {
  let [claims, reversals] = [0, 0];
  for (const { id, name } of (await app.admin.coupons({ first: 100 })).nodes) {
    const counted = recount((await readToEnd(app.admin, { couponId: id })).events);
    if (counted.amounts.every(({ subtotal }) => Number.isSafeInteger(subtotal))) {
      await expectRecount(app.admin, id, "UTC");
    } else await expect(statsOf(app.admin, id)).rejects.toThrow("subtotal is over");

    const counts = `{ coupon(id: "${id}") { stats { claims reversals } } }`;
    const { stats } = (await app.admin.query(counts)).coupon;
    claims += stats.claims;
    reversals += stats.reversals;
    const found = await app.admin.coupons({ first: 100, search: name.toUpperCase() });
    expect(found.nodes.map((coupon) => coupon.id)).toContain(id);
  }
  expect(claims).toBe(await app.count("claims"));
  expect(reversals).toBe(await app.count("reversals"));
  expect(reversals).toBeGreaterThan(0);
});
