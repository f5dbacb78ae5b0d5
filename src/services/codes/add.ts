// Codes are checked and inserted under the lock on codes. The coupon's row is locked last and
// briefly, so its claims go on during an import.
import { growBatch } from "../../db/codes/batches.ts";
import { findCodesInUse, insertCodes, type Destination } from "../../db/codes/write.ts";
import type { Session } from "../../db/database.ts";
import { lockAdvisory, setLockTimeout } from "../../db/locks.ts";
import type { Transaction } from "../../db/transaction.ts";
import { authorise, type Caller } from "../../domain/caller.ts";
import { poolCodeKey } from "../../domain/code.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { codesAdded, refuseAdding } from "../../domain/decide-pool.ts";
import { Contention } from "../../domain/fault.ts";
import { newId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { addCodesInput } from "../../domain/input/codes.ts";
import { LIMITS } from "../../domain/limits.ts";
import {
  asContended,
  isRefusal,
  type CodesResult,
  type CodesSuccess,
} from "../../domain/result.ts";
import { checkBulkSize } from "../batching/bulk.ts";
import type { Services } from "../services.ts";
import { lockCoupon, readTarget, writePoolChange } from "./pool.ts";
import type { PoolTarget } from "./pool.ts";

export type Counts = Pick<CodesSuccess, "added" | "existing" | "taken">;
export type AddNeeds = Pick<Services, "db" | "mutex">;

/** Every new promo code waits for the lock on codes, so its holder gives up early on a locked row. */
const ROW_WAIT_MS = 500;
const ATTEMPTS = 3;

export async function addCodes(
  services: AddNeeds,
  caller: Caller,
  given: PoolTarget & { codes: string[] },
): Promise<CodesResult> {
  authorise(caller, "edit");
  checkBulkSize("codes", given.codes, LIMITS.codesPerCall);
  const input = check(addCodesInput, given);
  if (isRefusal(input)) return input;

  return withCodesLocked(services, input, async (tx, coupon, destination) => {
    const refusal = refuseAdding(coupon, input.codes.length);
    if (refusal) return refusal;
    const { free, ...counts } = await classifyCodes(tx, coupon, input.codes);
    await storeCodes(tx, destination, free, caller.actor);
    return { kind: "codes", batchId: destination.batchId, ...counts };
  });
}

/** What `addCodes` would answer now, for well-formed codes. It locks and writes nothing. */
export function previewCodes(
  { db }: Pick<Services, "db">,
  coupon: Coupon,
  codes: string[],
): Promise<Counts> {
  return classifyCodes(db, coupon, codes);
}

/** Runs `work` in a transaction during which nobody else can take a code, or add to any pool. */
export async function withCodesLocked(
  { db, mutex }: AddNeeds,
  target: PoolTarget,
  work: (tx: Transaction, coupon: Coupon, destination: Destination) => Promise<CodesResult>,
): Promise<CodesResult> {
  async function run(tx: Transaction): Promise<CodesResult> {
    await lockAdvisory(tx, "codes");
    const found = await readTarget(tx, target);
    if (isRefusal(found)) return found;
    const { coupon, batch } = found;
    const batchId = batch?.id ?? newId("bat", coupon.asOf);
    return work(tx, coupon, { couponId: coupon.id, batchId, after: coupon.pool?.total ?? 0 });
  }
  for (let attempt = 1; ; attempt++) {
    // Not the queue of createCoupon, which so waits for one of an instance's calls and not for all.
    const result = await mutex("pools", () => db.transaction(run)).catch(asContended);
    if (result.kind !== "conflict" || result.code !== "CONTENDED" || attempt === ATTEMPTS) {
      return result;
    }
  }
}

/** The codes that nothing has yet, by key, and what becomes of the rest. */
export async function classifyCodes(
  db: Session,
  coupon: Coupon,
  codes: string[],
): Promise<Counts & { free: Map<string, string> }> {
  const free = new Map<string, string>();
  for (const code of codes) {
    const key = poolCodeKey(code) as string;
    if (!free.has(key)) free.set(key, code);
  }
  const taken: string[] = [];
  for (const [key, pool] of await findCodesInUse(db, [...free.keys()])) {
    if (pool !== coupon.id) taken.push(free.get(key) as string);
    free.delete(key);
  }
  return { free, added: free.size, existing: codes.length - free.size - taken.length, taken };
}

/** The last step of its transaction, because it leaves the coupon locked. */
export async function storeCodes(
  tx: Transaction,
  destination: Destination,
  codes: Map<string, string>,
  actor: string,
): Promise<void> {
  const { couponId, batchId } = destination;
  await setLockTimeout(tx, ROW_WAIT_MS);
  await growBatch(tx, destination, codes.size);
  if (codes.size === 0) return;
  await insertCodes(tx, destination, codes);

  const coupon = await lockCoupon(tx, couponId);
  // This rolls the codes back, and the next attempt gives the refusal.
  if (refuseAdding(coupon, codes.size)) throw new Contention("The coupon changed meanwhile.");
  await writePoolChange(tx, coupon, codesAdded(coupon, actor, { batchId, added: codes.size }));
}
