import type { Spending } from "../../domain/budget.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { firstIdAt } from "../../domain/id.ts";
import { knownRecount, type Recount, type RecountRequest } from "../../domain/usage.ts";
import { heldBetween } from "../claims/conditions.ts";
import { Prisma } from "../generated/client.ts";
import { json } from "../sql.ts";
import type { Transaction } from "../transaction.ts";

const { sql } = Prisma;

interface RecountRow {
  couponId: string;
  counts: [since: number, claims: number][] | null;
  spent: Record<string, number> | null;
  held: Record<string, number> | null;
}

/**
 * Completes what the coupons' usage says, from their claims. The coupons are locked, and so is
 * checkout if a budget is set. The time that it takes grows with the claims that have to be counted.
 */
export async function readRecounts(
  tx: Transaction,
  coupons: ReadonlyMap<string, Coupon>,
  requests: RecountRequest[],
): Promise<Map<string, Recount>> {
  if (requests.length === 0) return new Map();
  const couponOf = (id: string): Coupon => coupons.get(id) as Coupon;
  const asked = requests.map(({ couponId, instants, currencies }) => ({
    couponId,
    periods: instants.map((since) => ({ since, firstId: firstIdAt("clm", since) })),
    currencies,
    now: new Date(couponOf(couponId).asOf),
  }));
  // Each range and order admit only the index on the coupon and the id.
  const claimsFrom = (firstId: Prisma.Sql): Prisma.Sql => sql`(
    SELECT state, claimed_at, currency, amount_off FROM claims
    WHERE coupon_id <= "couponId" AND (coupon_id, id) >= ("couponId", ${firstId})
    ORDER BY coupon_id, id) claim`;
  const { rows } = await tx.query<RecountRow>(sql`
    SELECT "couponId",
      (SELECT json_agg(json_build_array(since, (
         SELECT count(*) FROM ${claimsFrom(sql`"firstId"`)}
         WHERE state <> 'RETURNED' AND claimed_at >= to_timestamp(since / 1000.0))))
       FROM json_to_recordset(periods) AS period(since bigint, "firstId" text)) AS counts,
      (SELECT json_object_agg(currency, amount) FROM (
         SELECT currency, sum(amount_off) AS amount FROM ${claimsFrom(sql`''`)}
         WHERE cardinality(currencies) > 0 AND currency = ANY(currencies) GROUP BY currency) sums) AS spent,
      (SELECT json_object_agg(currency, held)
       FROM (${heldBetween(sql`"couponId"`, sql`now`, sql`'infinity'`)}) sums
       WHERE currencies IS NOT NULL) AS held
    FROM json_to_recordset(${json(asked)})
      AS asked("couponId" text, periods json, currencies text[], now timestamptz)`);

  return new Map(
    rows.map(({ couponId, counts, spent, held }, n) => {
      const coupon = couponOf(couponId);
      const known = knownRecount(coupon);
      const claimsSince = new Map([...known.claimsSince, ...(counts ?? [])]);
      const { currencies } = requests[n] as RecountRequest;
      if (!currencies) return [couponId, { ...known, claimsSince }];

      const summed = currencies.map((currency) => ({ currency, spent: spent?.[currency] ?? 0 }));
      const spending = [...known.spending, ...summed].map(({ currency, spent }): Spending => ({
        currency,
        spent,
        held: held?.[currency] ?? 0,
      }));
      return [couponId, { claimsSince, spending, heldAfter: coupon.asOf }];
    }),
  );
}
