import { hash } from "node:crypto";
import {
  addGenerated,
  insertGeneration,
  readGenerated,
  readGeneration,
} from "../../db/codes/batches.ts";
import type { Session } from "../../db/database.ts";
import type { Transaction } from "../../db/transaction.ts";
import { authorise, type Caller } from "../../domain/caller.ts";
import { guessProblem, patternKey, randomCodes } from "../../domain/code-pattern.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { refuseAdding } from "../../domain/decide-pool.ts";
import { check } from "../../domain/input/check.ts";
import { generateCodesInput } from "../../domain/input/codes.ts";
import { invalid, isRefusal } from "../../domain/result.ts";
import type { CodesResult, Invalid } from "../../domain/result.ts";
import { classifyCodes, storeCodes, withCodesLocked, type AddNeeds } from "./add.ts";
import type { PoolTarget } from "./pool.ts";

export async function generateCodes(
  services: AddNeeds,
  caller: Caller,
  given: PoolTarget & { count: number; pattern?: string | null; idempotencyKey?: string | null },
): Promise<CodesResult> {
  authorise(caller, "edit");
  const input = check(generateCodesInput, given);
  if (isRefusal(input)) return input;
  const { couponId, count, pattern, idempotencyKey } = input;
  const inputDigest = hash("sha256", JSON.stringify([count, pattern, input.batchId ?? null]));
  const success = { kind: "codes" as const, added: count, existing: 0, taken: [] };

  return withCodesLocked(services, input, async (tx, coupon, destination) => {
    const earlier = idempotencyKey ? await readGeneration(tx, couponId, idempotencyKey) : undefined;
    if (earlier?.inputDigest === inputDigest) return { ...success, batchId: earlier.batchId };
    if (earlier) {
      const message = "has already generated codes from different input";
      return invalid("IDEMPOTENCY_KEY_REUSED", [{ path: ["idempotencyKey"], message }]);
    }
    const refusal = refuseAdding(coupon, count) ?? (await refuseGuessable(tx, pattern, count));
    if (refusal) return refusal;
    const codes = await drawFreeCodes(tx, coupon, pattern, count);
    if (isRefusal(codes)) return codes;

    const { batchId } = destination;
    if (idempotencyKey) {
      await insertGeneration(tx, couponId, idempotencyKey, { inputDigest, batchId });
    }
    await addGenerated(tx, patternKey(pattern), count);
    await storeCodes(tx, destination, codes, caller.actor);
    return { ...success, batchId };
  });
}

/** A guess may hit any pool, so the codes that the pattern has made for other coupons count too. */
export async function refuseGuessable(
  db: Session,
  pattern: string,
  count: number,
): Promise<Invalid | null> {
  const message = guessProblem(pattern, count, await readGenerated(db, patternKey(pattern)));
  return message ? invalid("INVALID_INPUT", [{ path: ["pattern"], message }]) : null;
}

/** A second draw is rare. More are needed only where imported codes crowd the pattern. */
const DRAWS = 5;

async function drawFreeCodes(
  tx: Transaction,
  coupon: Coupon,
  pattern: string,
  count: number,
): Promise<Map<string, string> | Invalid> {
  const codes = new Map<string, string>();
  for (let draw = 0; draw < DRAWS; draw++) {
    const { free } = await classifyCodes(tx, coupon, randomCodes(pattern, count - codes.size));
    for (const [key, code] of free) codes.set(key, code);
    if (codes.size === count) return codes;
  }
  const message = "makes too many codes that are already in use: add more # signs";
  return invalid("INVALID_INPUT", [{ path: ["pattern"], message }]);
}
