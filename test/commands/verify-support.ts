import { expect, test } from "@jest/globals";
import { readToEnd } from "../events/follow.ts";

export async function verify(app) {
  const { code, stdout, stderr } = await app.cli(["verify", "--json"]);
  if (!stdout) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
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
