import { expect, test } from "@jest/globals";
import { setTimeout as sleep } from "node:timers/promises";
import { openDatabase } from "../../dist/db/database.js";
import { pruneStretch } from "../../dist/db/prune.js";
import { findMismatches } from "../../dist/db/verify/find-mismatches.js";
import { createLog } from "../../dist/telemetry/log.js";
import { readToEnd } from "../events/follow.ts";

export async function verify(app) {
  const { code, stdout, stderr } = await app.cli(["verify", "--json"]);
  if (!stdout) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

/** As `verify`, on PostgreSQL, without the cost of a process. */
async function mismatchesIn(app) {
  const found = [];
  await findMismatches(app.env.DATABASE_URL, async (_, { pages }) => {
    for await (const page of pages) found.push(...page);
  });
  return found;
}

const POOL = {
  COUPOND_POOL_SIZE: 1,
  COUPOND_DATABASE_TIMEOUT_MS: 5000,
  COUPOND_LOCK_TIMEOUT_MS: 2000,
};

/** Prunes `limit` events at a time, and verifies after each step. Resolves with the number of steps. */
export async function expectCleanAtEachCut(app, limit) {
  await readToEnd(app.admin);
  await Promise.all(app.servers.map((server) => server.stop()));
  const db = await openDatabase(
    { ...POOL, DATABASE_URL: app.env.DATABASE_URL },
    createLog("silent"),
  );
  try {
    for (let steps = 0, cut = { through: 0 }; ; steps++) {
      cut = await pruneStretch(db, { after: cut.through, before: Date.now(), limit }, false);
      if (!cut) return steps;
      expect({ cut, mismatches: await mismatchesIn(app) }).toEqual({ cut, mismatches: [] });
    }
  } finally {
    await db.close();
  }
}

/** A time that is after every event so far, and before every later one. */
export async function timeBetweenEvents() {
  await sleep(2);
  const time = new Date().toISOString();
  await sleep(2);
  return time;
}

export const setCoupon = (set) => `UPDATE coupons SET ${set} WHERE id = ':coupon'`;
export const setClaim = (which, set) => `UPDATE claims SET ${set} WHERE id = ':${which}'`;
export const setEvent = (which, type, data) => `
  UPDATE events SET data = data::jsonb || '${JSON.stringify(data)}'
  WHERE claim_id = ':${which}' AND type = 'claim.${type}'`;
export const addEvent = (which, type, data = {}, actor = "x") => `
  INSERT INTO pending_events (count, events) SELECT 1, json_build_array(json_build_object(
    'type', 'claim.${type}', 'couponId', coupon_id, 'claimId', id, 'actor', '${actor}',
    'occurredAt', (extract(epoch FROM now()) * 1000)::bigint,
    'data', '${JSON.stringify(data)}' || jsonb_build_object('version', version + 1, 'userId', user_id)))
  FROM claims WHERE id = ':${which}'`;

/**
 * Declares a test for each `[check, fault, statement]`. The `plant` that it returns takes one sound
 * coupon for each fault and one to leave alone: objects whose fields the statements name as `:field`.
 */
export function testFaults(app, faults) {
  const planted = { report: undefined, untouched: undefined, couponIds: new Map() };

  test.each(faults)("%s names %s", (check, fault) => {
    const couponId = planted.couponIds.get(fault);
    const found = planted.report.mismatches.filter((mismatch) => mismatch.couponId === couponId);
    expect(found.map((mismatch) => mismatch.check)).toContain(check);
  });

  test("no sound coupon is blamed", () => {
    const { report, untouched } = planted;
    expect(report.mismatches.filter(({ couponId }) => couponId === untouched)).toEqual([]);
  });

  /** `unguard` drops the constraints that would refuse the faults. */
  async function plant(targets, unguard = "NULL") {
    // Reading the feed to its end moves the pending events into it.
    await readToEnd(app.admin);
    await app.servers[0].stop();
    const statements = faults.map(([, fault, statement], n) => {
      planted.couponIds.set(fault, targets[n].coupon);
      const names = new RegExp(`(?<!:):(${Object.keys(targets[n]).join("|")})\\b`, "g");
      return statement.replace(names, (_, name) => targets[n][name]);
    });
    await app.sql(`DO $$ BEGIN ${unguard}; ${statements.join(";")}; END $$`);
    planted.untouched = targets[faults.length].coupon;
    planted.report = await verify(app);
  }

  const makeTargets = (make) =>
    Promise.all(Array.from({ length: faults.length + 1 }, () => make()));
  return { planted, plant, makeTargets };
}
