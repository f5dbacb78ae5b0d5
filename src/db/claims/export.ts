import type { Claim } from "../../domain/claim.ts";
import { toClaim, type ClaimRow } from "./rows.ts";
import { onlyRow, withSnapshot, type Rows } from "../long-read.ts";

/** An id is also well formed as a promo code, so the id wins. */
const COUPON_ID = `coalesce(
  (SELECT id FROM coupons WHERE id = $1), (SELECT id FROM coupons WHERE code_key = $2))`;

const COUPON = `SELECT ${COUPON_ID} AS id, now()`;
const CLAIMS = `SELECT * FROM claims WHERE coupon_id = ${COUPON_ID} ORDER BY id`;

type FoundCoupon = { id: string | null; now: string };

/** Lends `work` all of a coupon's claims as of one instant, or null if there is no such coupon. */
export function withClaimsOf(
  url: string,
  { id, codeKey }: { id: string; codeKey: string | null },
  work: (claims: Rows<Claim> | null) => Promise<void>,
): Promise<void> {
  const values = [id, codeKey];
  return withSnapshot<{ coupon: FoundCoupon; claims: ClaimRow }, void>(
    url,
    { coupon: { text: COUPON, values }, claims: { text: CLAIMS, values } },
    async ({ coupon, claims }) => {
      const { id, now } = (await onlyRow(coupon))!;
      if (id === null) return work(null);
      return work(toClaims(claims, Date.parse(now)));
    },
  );
}

export function toClaims(rows: Rows<ClaimRow>, asOf: number): Rows<Claim> {
  async function* pages(): AsyncGenerator<Claim[]> {
    for await (const page of rows.pages) yield page.map((row) => toClaim(row, asOf));
  }
  return { count: rows.count, pages: pages() };
}
