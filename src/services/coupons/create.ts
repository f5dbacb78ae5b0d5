import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { findCodeOwners } from "../../db/coupons/codes.ts";
import { readCoupons } from "../../db/coupons/find.ts";
import { insertCoupon, readCreation, writeEdits } from "../../db/coupons/write.ts";
import { appendEvents } from "../../db/events/feed.ts";
import { lockAdvisory } from "../../db/locks.ts";
import type { Transaction } from "../../db/transaction.ts";
import { authorise, type Caller } from "../../domain/caller.ts";
import { newCoupon, type CouponSettings } from "../../domain/coupon.ts";
import { yieldCode } from "../../domain/decide-edits.ts";
import { couponEvent, describeSettings } from "../../domain/event.ts";
import { check } from "../../domain/input/check.ts";
import { newCouponInput, type UncheckedSettings } from "../../domain/input/coupon.ts";
import {
  asContended,
  conflict,
  invalid,
  isRefusal,
  type CouponResult,
} from "../../domain/result.ts";
import type { Services } from "../services.ts";

export async function createCoupon(
  { db, mutex }: Pick<Services, "db" | "mutex">,
  caller: Caller,
  given: { input: UncheckedSettings; idempotencyKey?: string | null },
): Promise<CouponResult> {
  authorise(caller, "edit");
  const checked = check(newCouponInput, given);
  if (isRefusal(checked)) return checked;

  const { input, idempotencyKey = null } = checked;
  const needsLock = input.code !== null || idempotencyKey !== null;
  const write = (): Promise<CouponResult> =>
    db.transaction(async (tx) => {
      if (needsLock) await lockAdvisory(tx, "codes");
      return create(tx, input, idempotencyKey, caller.actor);
    });
  return (needsLock ? mutex("codes", write) : write()).catch(asContended);
}

async function create(
  tx: Transaction,
  settings: CouponSettings,
  idempotencyKey: string | null,
  actor: string,
): Promise<CouponResult> {
  const inputDigest = idempotencyKey && digest(settings);
  const { earlier, now } = await readCreation(tx, idempotencyKey);
  if (earlier?.inputDigest === inputDigest) return { kind: "coupon", coupon: earlier.coupon };
  if (earlier) {
    const message = "has already created a coupon from different input";
    return invalid("IDEMPOTENCY_KEY_REUSED", [{ path: ["idempotencyKey"], message }]);
  }

  const [owner] = (await findCodeOwners(tx, [settings.code])).values();
  if (owner?.archived) {
    const { after, event } = yieldCode(owner.archived, actor);
    await writeEdits(tx, [{ before: owner.archived, after }]);
    await appendEvents(tx, [event]);
  } else if (owner) {
    return conflict("CODE_TAKEN", (await readCoupons(tx, "id", [owner.id])).get(owner.id));
  }

  const coupon = newCoupon(settings, now);
  const details = { to: describeSettings(settings) };
  await insertCoupon(tx, coupon, { idempotencyKey, inputDigest });
  await appendEvents(tx, [couponEvent("coupon.created", coupon, actor, details)]);
  return { kind: "coupon", coupon };
}

/** 0.1.0 stored digests without these settings, so they count only when they are changed. */
const LATER_DEFAULTS: Record<string, unknown> = {
  restockExpired: false,
  handsOutCodes: false,
  periodLimits: [],
  timeZone: "UTC",
  budgets: [],
};

/** Blind to the order of keys, which a client's JSON library may not keep between tries. */
function digest(settings: CouponSettings): string {
  const sortKeys = (_key: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const chosen = Object.entries(settings).filter(
    ([field, value]) => !isDeepStrictEqual(value, LATER_DEFAULTS[field]),
  );
  return hash("sha256", JSON.stringify(Object.fromEntries(chosen), sortKeys));
}
