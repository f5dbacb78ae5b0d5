import type { Session } from "../../db/database.ts";
import { appendEvents } from "../../db/events/feed.ts";
import { lockAdvisory, type WhenLocked } from "../../db/locks.ts";
import { readCoupons } from "../../db/coupons/find.ts";
import { writeEdits } from "../../db/coupons/write.ts";
import { requireAdmin, type Caller } from "../../domain/caller.ts";
import { couponCodeKey } from "../../domain/code.ts";
import type { CouponState } from "../../domain/coupon.ts";
import { decideEdits, type Edit } from "../../domain/decide-edits.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { couponUpdateInput, stateChangeInput } from "../../domain/input/coupon.ts";
import {
  invalid,
  isRefusal,
  notFound,
  rolledBack,
  type CouponResult,
  type Invalid,
} from "../../domain/result.ts";
import { isBlind } from "../../domain/version.ts";
import { checkBulkSize, runBulk, type ShouldCommit } from "../batching/bulk.ts";
import { asContended } from "../concurrency/contention.ts";
import { LOST } from "../concurrency/retry.ts";
import type { Services } from "../services.ts";
import { withLockedCoupons } from "../store.ts";

export function updateCoupon(
  services: Services,
  caller: Caller,
  given: object,
): Promise<CouponResult> {
  requireAdmin(caller);
  return editOne(services, toPatch(caller.actor, given));
}

export function setCouponState(
  services: Services,
  caller: Caller,
  given: object,
  state: CouponState,
): Promise<CouponResult> {
  requireAdmin(caller);
  const input = check(stateChangeInput, given);
  if (isRefusal(input)) return Promise.resolve(input);
  return editOne(
    services,
    withKnownId({ id: input.id, actor: caller.actor, expectation: input, state }),
  );
}

export function updateCoupons(
  services: Services,
  caller: Caller,
  { updates, atomic }: { updates: object[]; atomic?: boolean | null },
): Promise<CouponResult[]> {
  requireAdmin(caller);
  checkBulkSize("updates", updates);
  const checked = updates.map((given) => toPatch(caller.actor, given));
  const trading = couponsTradingCodes(checked);
  return runBulk(services.oneAtATime, checked, atomic ?? false, {
    keyOf: ({ id }) => (trading.has(id) ? "codes" : id),
    async attempt(edits) {
      const free = edits.filter(({ id }) => !trading.has(id));
      const results = free.length > 0 ? await edit(services, free, "skip") : [];
      const answers = new Map(free.map((item, n) => [item, results[n]]));
      return edits.map((item) => {
        const result = answers.get(item);
        // A coupon that was passed over looks like one that is missing. Waiting for it tells which.
        return !result || (isRefusal(result) && result.code === "NOT_FOUND") ? LOST : result;
      });
    },
    insist: (edits, shouldCommit) => edit(services, edits, "wait", shouldCommit),
  });
}

/** One edit may free the code that a later one takes, so none of these may be passed over. */
function couponsTradingCodes(checked: (Edit | Invalid)[]): Set<string> {
  const edits = checked.filter((item): item is Edit => !isRefusal(item));
  return new Set(edits.filter(({ patch }) => patch?.code !== undefined).map(({ id }) => id));
}

function toPatch(actor: string, given: object): Edit | Invalid {
  const input = check(couponUpdateInput, given);
  if (isRefusal(input)) return input;
  if (!isBlind(input))
    return withKnownId({ id: input.id, actor, expectation: input, patch: input.patch });
  const message = "is required: send the version you last saw, an If-Match header, or match: ANY";
  return invalid("VERSION_REQUIRED", [{ path: ["expectedVersion"], message }]);
}

function withKnownId(edit: Edit): Edit | Invalid {
  return isId("cpn", edit.id) ? edit : notFound("id", "coupon");
}

async function editOne(services: Services, only: Edit | Invalid): Promise<CouponResult> {
  if (isRefusal(only)) return only;
  const write = async () => (await edit(services, [only], "wait"))[0] as CouponResult;
  return services.oneAtATime(only.id, write).catch(asContended);
}

/** Locks before it reads: in a rush, an edit that raced the claims would never win. */
function edit(
  services: Services,
  edits: Edit[],
  whenLocked: WhenLocked,
  shouldCommit: ShouldCommit = () => true,
): Promise<CouponResult[]> {
  const ids = edits.map(({ id }) => id);
  return withLockedCoupons(services, ids, whenLocked, async (tx, coupons) => {
    const takenCodes = await lockCodes(tx, edits);
    const { results, changes, events } = decideEdits({ coupons, takenCodes }, edits);
    if (!shouldCommit(results)) {
      return results.map((result, n) => rolledBack(result, coupons.get(ids[n] ?? "")));
    }
    await writeEdits(tx, changes);
    await appendEvents(tx, events);
    return results;
  });
}

/** Gives those of the codes asked for that are in use, which then stays true until the commit. */
async function lockCodes(tx: Session, edits: Edit[]): Promise<Set<string | null>> {
  const wanted = edits.flatMap(({ patch }) => couponCodeKey(patch?.code) ?? []);
  if (wanted.length === 0) return new Set();
  await lockAdvisory(tx, "names");
  return new Set((await readCoupons(tx, "code_key", wanted)).keys());
}
