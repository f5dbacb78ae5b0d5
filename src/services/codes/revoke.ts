import { lockBatch, advanceRevokedThrough, type Batch } from "../../db/codes/batches.ts";
import { listCodes, readPoolCodes } from "../../db/codes/find.ts";
import { revokePoolCodes } from "../../db/codes/write.ts";
import type { Session } from "../../db/database.ts";
import type { Transaction } from "../../db/transaction.ts";
import { authorise, type Caller } from "../../domain/caller.ts";
import { poolCodeKey } from "../../domain/code.ts";
import { codesRevoked, refuseRevoking } from "../../domain/decide-pool.ts";
import { check } from "../../domain/input/check.ts";
import { revokeCodesInput } from "../../domain/input/codes.ts";
import { LIMITS } from "../../domain/limits.ts";
import { asContended, invalid, isRefusal } from "../../domain/result.ts";
import type { ChangeResult, Invalid } from "../../domain/result.ts";
import { checkBulkSize } from "../batching/bulk.ts";
import type { Services } from "../services.ts";
import { lockCoupon, readTarget, writePoolChange } from "./pool.ts";
import type { PoolTarget } from "./pool.ts";

interface Selection {
  keys: string[];
  /** For a batch: the position that this call gets to. */
  through?: number;
}

export async function revokeCodes(
  { db, mutex }: Pick<Services, "db" | "mutex">,
  caller: Caller,
  given: PoolTarget & { codes?: string[] | null },
): Promise<ChangeResult> {
  authorise(caller, "edit");
  checkBulkSize("codes", given.codes ?? [], LIMITS.codesPerCall);
  const input = check(revokeCodesInput, given);
  if (isRefusal(input)) return input;
  const { actor } = caller;
  const { couponId, codes } = input;

  const revoke = async (tx: Transaction): Promise<ChangeResult> => {
    const found = await readTarget(tx, input);
    if (isRefusal(found)) return found;
    const { batch } = found;
    const selection = await (batch
      ? nextInBatch(tx, batch)
      : selectNamed(tx, couponId, codes ?? []));
    if (isRefusal(selection)) return selection;
    const { keys, through = 0 } = selection;
    // Before the coupon, which is the order in which adding to the batch locks the two.
    if (batch) await lockBatch(tx, batch.id);

    // This lock is logged, so a call that finds nothing to do is as durable as the one that did it.
    const coupon = await lockCoupon(tx, couponId);
    const refusal = refuseRevoking(coupon);
    if (refusal) return refusal;
    if (batch) await advanceRevokedThrough(tx, batch.id, through);
    const counts = await revokePoolCodes(tx, keys);
    if (counts.revoked + counts.revokedUsed > 0) {
      const details = { batchId: batch?.id ?? null, ...counts };
      await writePoolChange(tx, coupon, codesRevoked(coupon, actor, details));
    }
    const hasMore = through < (batch?.lastPosition ?? 0);
    return { kind: "change", changed: counts.revoked, hasMore };
  };
  // Calls that will wait for one coupon share one connection.
  return mutex(`revoke ${couponId}`, () => db.transaction(revoke)).catch(asContended);
}

async function nextInBatch(db: Session, batch: Batch): Promise<Selection> {
  const codes = await listCodes(db, {
    couponId: batch.couponId,
    batchId: batch.id,
    after: Math.max(batch.firstPosition - 1, batch.revokedThrough),
    through: batch.lastPosition,
    limit: LIMITS.codesPerCall,
  });
  return {
    keys: codes.map(({ key }) => key),
    through: codes.at(-1)?.position ?? batch.lastPosition,
  };
}

/** A mistyped code fails the call, or the operator would believe that it had been revoked. */
async function selectNamed(
  db: Session,
  couponId: string,
  codes: string[],
): Promise<Selection | Invalid> {
  const keys = codes.map((code) => poolCodeKey(code) ?? "");
  const stored = await readPoolCodes(db, keys);
  const message = "is not in this coupon's pool";
  const problems = keys.flatMap((key, n) =>
    stored.get(key)?.couponId === couponId ? [] : { path: ["codes", String(n)], message },
  );
  return problems.length > 0 ? invalid("NOT_FOUND", problems) : { keys };
}
