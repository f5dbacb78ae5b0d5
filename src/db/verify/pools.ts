// Pools against their counts and claims. Codes are secrets, so a message names one by its position.
import type { Table } from "./table.ts";

const poolKey = (code: string): string => `upper(replace(${code} COLLATE "C", '-', ''))`;
/** A typed claim code is read with O as 0, and I and L as 1. */
const asClaimCode = (key: string): string => `translate(${key}, 'OIL-', '011')`;

const poolFacts: Table = {
  name: "pool_facts",
  query: `
    SELECT coupon_id, NULL AS claim_id, pool, coalesce(total, 0) AS total, coalesce(unused, 0) AS unused,
           coalesce(revoked, 0) AS revoked, first_unused, last_position,
           coalesce(trail_total, 0) AS trail_total, coalesce(trail_revoked, 0) AS trail_revoked
    FROM (SELECT id AS coupon_id, pool FROM coupons WHERE pool IS NOT NULL) coupon
    FULL JOIN (
      SELECT coupon_id, count(*) AS total, count(*) FILTER (WHERE revoked) AS revoked,
             count(*) FILTER (WHERE claim_id IS NULL AND NOT revoked) AS unused,
             min(position) FILTER (WHERE claim_id IS NULL AND NOT revoked) AS first_unused,
             max(position) AS last_position
      FROM pool_codes GROUP BY coupon_id
    ) codes USING (coupon_id)
    FULL JOIN (
      SELECT coupon_id, sum((data->>'added')::int) AS trail_total,
             sum((data->>'revoked')::int + (data->>'revokedUsed')::int) AS trail_revoked
      FROM edits WHERE type LIKE 'codes.%' GROUP BY coupon_id
    ) changed USING (coupon_id)`,
  rules: [
    {
      check: "pool-count",
      brokenWhen: `(coalesce((pool->>'total')::int, 0), coalesce((pool->>'unused')::int, 0))
        <> (total, unused)`,
      says: [
        "its pool is stored as %s, but has %s codes, %s of them unused",
        "coalesce(pool, 'null')",
        "total",
        "unused",
      ],
    },
    {
      check: "pool-count",
      brokenWhen: "last_position <> total",
      says: ["its pool has %s codes, but the last is number %s", "total", "last_position"],
    },
    {
      check: "pool-count",
      brokenWhen: "first_unused <= (pool->>'handedOutThrough')::int",
      says: [
        "code number %s is unused, but handing out has reached %s",
        "first_unused",
        "pool->'handedOutThrough'",
      ],
    },
    {
      check: "pool-record",
      brokenWhen: "(total, revoked) <> (trail_total, trail_revoked)",
      says: [
        "its pool has %s codes and %s revoked, but the audit trail says %s and %s",
        "total",
        "revoked",
        "trail_total",
        "trail_revoked",
      ],
    },
  ],
};

/** The claims that have a pool code, or should. A typed code comes back with its claim; one handed out never. */
const codeHolders: Table = {
  name: "code_holders",
  query: `
    SELECT coupon_id, claims.id AS claim_id, pool_code, claims.state
    FROM claims JOIN coupons ON coupons.id = coupon_id
    WHERE EXISTS (SELECT FROM coupons WHERE pool IS NOT NULL OR hands_out_codes)
      AND (hands_out_codes OR (pool_code IS NOT NULL AND claims.state <> 'RETURNED'))`,
};

/** Each of those claims beside the code that points at it. Either may be missing. */
const codeFacts: Table = {
  name: "code_facts",
  query: `
    SELECT coalesce(holder.coupon_id, used.coupon_id) AS coupon_id, claim_id, position, pool_code,
           (holder.coupon_id, pool_code) IS NOT DISTINCT FROM (used.coupon_id, code) AS is_mutual
    FROM code_holders holder
    FULL JOIN (SELECT * FROM pool_codes WHERE claim_id IS NOT NULL) used USING (claim_id)`,
  rules: [
    {
      check: "code-holder",
      brokenWhen: "position IS NOT NULL AND NOT is_mutual",
      says: ["code number %s is marked as used by it, but it does not hold that code", "position"],
    },
    {
      check: "code-holder",
      brokenWhen: "position IS NULL",
      says: [
        "it has %s",
        `CASE WHEN pool_code IS NULL THEN 'no pool code, though its coupon hands them out'
           ELSE 'a pool code, but none is marked as used by it' END`,
      ],
    },
  ],
};

const sharedCodes: Table = {
  name: "shared_codes",
  query: `
    SELECT (max(ARRAY[claim_id, coupon_id]))[2] AS coupon_id, max(claim_id) AS claim_id,
           min(claim_id) AS other_claim_id, count(*) FILTER (WHERE state <> 'RETURNED') AS holders
    FROM code_holders WHERE pool_code IS NOT NULL GROUP BY ${poolKey("pool_code")} HAVING count(*) > 1`,
  rules: [
    {
      check: "code-shared",
      brokenWhen: "holders > 1",
      says: ["%s has the same pool code", "other_claim_id"],
    },
    {
      check: "code-reissued",
      brokenWhen: "holders <= 1",
      says: ["its pool code had already been handed out, to %s", "other_claim_id"],
    },
  ],
};

/** Pool codes and promo codes that a look-up could take for something else. */
const ambiguousCodes: Table = {
  name: "ambiguous_codes",
  query: `
    SELECT coupon_id, NULL AS claim_id, 'code number ' || position AS code,
           'the promo code of ' || coupons.id AS meaning
    FROM pool_codes JOIN coupons ON replace(code_key, '-', '') = key
    UNION ALL
    SELECT pooled.coupon_id, NULL, 'code number ' || position, 'the code of ' || claims.id
    FROM pool_codes pooled JOIN claims ON claims.code = ${asClaimCode("key")}
    WHERE length(key) = 12 AND EXISTS (SELECT FROM pool_codes)
    UNION ALL
    SELECT coupon_id, NULL, 'code number ' || position, 'a text other than its own'
    FROM pool_codes WHERE key <> ${poolKey("code")}
    UNION ALL
    SELECT id, NULL, 'its promo code',
           (SELECT 'the code of ' || id FROM claims WHERE claims.code = ${asClaimCode("code_key")})
    FROM coupons WHERE code_key IS NOT NULL`,
  rules: [
    {
      check: "code-ambiguous",
      brokenWhen: "meaning IS NOT NULL",
      says: ["%s is looked up as %s", "code", "meaning"],
    },
  ],
};

export const POOLS = [poolFacts, codeHolders, codeFacts, sharedCodes, ambiguousCodes];
