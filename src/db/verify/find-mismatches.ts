import { onlyRow, withSnapshot, type Rows } from "../long-read.ts";
import { BUDGETS } from "./budgets.ts";
import { CLAIMS } from "./claims.ts";
import { COUPONS } from "./coupons.ts";
import { ORDERS } from "./orders.ts";
import { PERIODS } from "./periods.ts";
import { POOLS } from "./pools.ts";
import { STEPS } from "./steps.ts";
import type { Table } from "./table.ts";
import { readOffsets } from "./time-zones.ts";
import { TRAIL } from "./trail.ts";
import { USERS } from "./users.ts";

export interface Mismatch {
  check: string;
  couponId: string;
  claimId: string | null;
  message: string;
}

/** How much was looked at. */
export interface Checked {
  coupons: number;
  claims: number;
  redemptions: number;
  events: number;
}

const CHECKED = `
  SELECT (SELECT count(*) FROM coupons) AS coupons, count(*) AS claims,
         count(*) FILTER (WHERE state = 'REDEEMED') AS redemptions,
         (SELECT count(*) FROM events) + (SELECT coalesce(sum(count), 0) FROM pending_events) AS events
  FROM claims`;

const TABLES = [TRAIL, STEPS, CLAIMS, USERS, ORDERS, POOLS, PERIODS, BUDGETS, COUPONS].flat();

const MISMATCHES = `
  WITH ${TABLES.map(({ name, query }) => `${name} AS (${query})`).join(", ")}
  ${TABLES.filter(({ rules }) => rules)
    .map(breachesIn)
    .join(" UNION ALL ")}`;

/** Checks every rule on one snapshot, and lends the outcome to `report`. */
export async function findMismatches(
  url: string,
  report: (checked: Checked, mismatches: Rows<Mismatch>) => Promise<void>,
): Promise<void> {
  const values = [JSON.stringify(await readOffsets(url))];
  return withSnapshot<{ checked: Checked; mismatches: Mismatch }, void>(
    url,
    { checked: { text: CHECKED }, mismatches: { text: MISMATCHES, values } },
    async ({ checked, mismatches }) => report((await onlyRow(checked))!, mismatches),
  );
}

/** One pass over the table. Only a row that breaks some rule is asked which. */
function breachesIn({ name, rules = [] }: Table): string {
  const verdicts = rules.map(({ check, brokenWhen, says: [template, ...values] }) => {
    const message = `format(${[`'${template}'`, ...values].join(", ")})`;
    return `('${check}', CASE WHEN ${brokenWhen} THEN ${message} COLLATE "C" END)`;
  });
  return `
    SELECT "check", coupon_id AS "couponId", claim_id AS "claimId", message
    FROM ${name}, LATERAL (VALUES ${verdicts.join(", ")}) verdict ("check", message)
    WHERE message IS NOT NULL AND (${rules.map(({ brokenWhen }) => `(${brokenWhen})`).join(" OR ")})`;
}
