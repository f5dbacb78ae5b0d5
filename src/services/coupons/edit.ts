import { authorise, type Caller } from "../../domain/caller.ts";
import type { CouponState } from "../../domain/coupon.ts";
import type { Edit } from "../../domain/decide-edits.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { couponUpdateInput, stateChangeInput } from "../../domain/input/coupon.ts";
import type { UncheckedSettings } from "../../domain/input/coupon.ts";
import { invalid, isRefusal, notFound } from "../../domain/result.ts";
import type { CouponResult, Invalid } from "../../domain/result.ts";
import { isBlind, type Expectation } from "../../domain/version.ts";
import { checkBulkSize, runBulk } from "../batching/bulk.ts";
import { onlyResult } from "../batching/job.ts";
import type { Services } from "../services.ts";

type Needs = Pick<Services, "couponWrites">;

interface Target extends Expectation {
  id: string;
}

interface Update extends Target {
  patch: UncheckedSettings;
}

export function updateCoupon(
  services: Needs,
  caller: Caller,
  given: Update,
): Promise<CouponResult> {
  authorise(caller, "edit");
  return editOne(services, toPatch(caller.actor, given));
}

export const pauseCoupon = toState("PAUSED");
export const resumeCoupon = toState("OPEN");
export const archiveCoupon = toState("ARCHIVED");

export function updateCoupons(
  { couponWrites }: Needs,
  caller: Caller,
  { updates, atomic }: { updates: Update[]; atomic?: boolean | null },
): Promise<CouponResult[]> {
  authorise(caller, "edit");
  checkBulkSize("updates", updates);
  const items = updates.map((given) => toPatch(caller.actor, given));
  // One edit may free the code that a later one takes, so these keep their order among themselves.
  const settingCodes = new Set(
    items.flatMap((it) => (!isRefusal(it) && it.patch?.code !== undefined ? it.id : [])),
  );
  return runBulk<Edit, CouponResult>({
    items,
    atomic: atomic ?? false,
    rowOf: ({ id }) => id,
    groupOf: ({ id }) => (settingCodes.has(id) ? "codes" : id),
    submit: (job) => couponWrites.submit(job),
  });
}

function toState(
  state: CouponState,
): (
  services: Needs,
  caller: Caller,
  given: Target & { redemptions?: boolean | null },
) => Promise<CouponResult> {
  return async (services, caller, given) => {
    authorise(caller, "edit");
    const input = check(stateChangeInput, given);
    if (isRefusal(input)) return input;
    const { id, redemptions } = input;
    const edit = { id, actor: caller.actor, expectation: input, state, redemptions };
    return editOne(services, withKnownId(edit));
  };
}

function toPatch(actor: string, given: Update): Edit | Invalid {
  const input = check(couponUpdateInput, given);
  if (isRefusal(input)) return input;
  if (isBlind(input)) {
    const message = "is required: send the version you last saw, an If-Match header, or match: ANY";
    return invalid("VERSION_REQUIRED", [{ path: ["expectedVersion"], message }]);
  }
  return withKnownId({ id: input.id, actor, expectation: input, patch: input.patch });
}

function withKnownId(edit: Edit): Edit | Invalid {
  return isId("cpn", edit.id) ? edit : notFound("id", "coupon");
}

async function editOne({ couponWrites }: Needs, edit: Edit | Invalid): Promise<CouponResult> {
  if (isRefusal(edit)) return edit;
  return onlyResult(couponWrites.submit({ requests: [edit], rows: [edit.id] }));
}
