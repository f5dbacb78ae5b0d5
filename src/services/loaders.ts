import DataLoader from "dataloader";
import {
  listClaims,
  readClaims,
  readOrderClaims,
  type ClaimFilter,
  type Owner,
} from "../db/claims/find.ts";
import { readSnapshot } from "../db/claims/read-snapshot.ts";
import { readPoolCodes } from "../db/codes/find.ts";
import { readCoupons } from "../db/coupons/find.ts";
import type { Database } from "../db/database.ts";
import { checkCodes, type CodeCheck } from "../domain/check-code.ts";
import type { Claim } from "../domain/claim.ts";
import type { Coupon } from "../domain/coupon.ts";
import type { CodeRequest } from "../domain/decide-code.ts";
import { LIMITS } from "../domain/limits.ts";
import type { Page } from "../domain/page.ts";
import type { PoolCode } from "../domain/pool.ts";
import { createStatsLoader, type StatsLoader } from "./reports/stats-loader.ts";

/**
 * Shared by all requests, so that the reads of one turn of the event loop share one statement.
 * Nothing is cached: every load is answered by a read that began after it was asked for.
 */
export interface Loaders {
  coupon: DataLoader<string, Coupon | null>;
  couponByCode: DataLoader<string, Coupon | null>;
  claim: DataLoader<string, Claim | null>;
  claimByCode: DataLoader<string, Claim | null>;
  claimsOfOrder: DataLoader<string, Claim[] | null>;
  poolCode: DataLoader<string, PoolCode | null>;
  codeCheck: DataLoader<CodeRequest, CodeCheck>;
  claimPage: DataLoader<ClaimList, Promise<Page<Claim>>>;
  stats: StatsLoader;
}

interface ClaimList {
  owner: Owner;
  filter: ClaimFilter;
}

const OPTIONS = { cache: false, batchScheduleFn: (dispatch: () => void) => setImmediate(dispatch) };

export function createLoaders(db: Database): Loaders {
  return {
    coupon: byKey((ids) => readCoupons(db, "id", ids)),
    couponByCode: byKey((codes) => readCoupons(db, "code_key", codes)),
    claim: byKey((ids) => readClaims(db, "id", ids)),
    claimByCode: byKey((codes) => readClaims(db, "code", codes)),
    claimsOfOrder: byKey((orderIds) => readOrderClaims(db, orderIds)),
    poolCode: byKey((keys) => readPoolCodes(db, keys)),
    codeCheck: new DataLoader(
      async (requests) => checkCodes(await readSnapshot(db, requests, 1), requests),
      { ...OPTIONS, maxBatchSize: LIMITS.bulkSize },
    ),
    claimPage: new DataLoader(async (wanted) => loadPages(db, wanted), {
      ...OPTIONS,
      maxBatchSize: LIMITS.pageSize,
    }),
    stats: createStatsLoader(db),
  };
}

function byKey<Value>(
  read: (keys: Set<string>) => Promise<Map<string, Value>>,
): DataLoader<string, Value | null> {
  return new DataLoader(async (keys) => {
    const found = await read(new Set(keys));
    return keys.map((key) => found.get(key) ?? null);
  }, OPTIONS);
}

/** One statement for each distinct filter. No page waits for another filter's, or fails with it. */
function loadPages(db: Database, wanted: readonly ClaimList[]): Promise<Page<Claim>>[] {
  const groups = new Map<string, { owners: Owner[]; pages?: Promise<Page<Claim>[]> }>();
  const places = wanted.map(({ owner, filter }) => {
    // A filtered list can walk a user's whole history, which must hold up no other user.
    const user = filter.status || owner.couponId ? (owner.userId ?? null) : Boolean(owner.userId);
    const key = JSON.stringify([filter, Boolean(owner.couponId), user]);
    const group = groups.get(key) ?? { owners: [] };
    groups.set(key, group);
    return { group, filter, place: group.owners.push(owner) - 1 };
  });
  return places.map(async ({ group, filter, place }) => {
    group.pages ??= listClaims(db, group.owners, filter);
    return (await group.pages)[place] as Page<Claim>;
  });
}
