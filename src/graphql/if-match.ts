import { Fault } from "../domain/fault.ts";
import { isRefusal, type Result } from "../domain/result.ts";
import type { Expectation } from "../domain/version.ts";
import type { Context } from "./context.ts";

/** The mutations that have no one existing resource for an If-Match header to name. */
export const UNTARGETED_MUTATIONS = new Set([
  "createCoupon",
  "updateCoupons",
  "claimCoupons",
  "claimCode",
  "reserveCode",
  "redeemCode",
  "revokeClaims",
  "extendClaims",
  "generateCodes",
  "addCodes",
  "revokeCodes",
  "createKey",
  "revokeKey",
  "eraseUser",
]);

/** Lets the header stand for `expectedVersion`, and turns a mismatch into a failed precondition. */
export async function underIfMatch<Input extends object, Outcome extends Result | Result[]>(
  tags: NonNullable<Context["ifMatch"]>,
  input: Input,
  run: (input: Input) => Promise<Outcome>,
): Promise<Outcome> {
  const { id, couponId, expectedVersion } = input as Expectation & Record<string, string>;
  const target = (id ?? couponId)?.trim();
  const ifMatch =
    tags === "*" ? undefined : tags.filter((tag) => tag.id === target).map((tag) => tag.version);
  // `*` asks only that the resource exists.
  const match = !ifMatch && expectedVersion == null ? { match: "ANY" } : {};

  // With no version left to match nothing can be written, but who may ask is still checked first.
  const outcome = await run({ ...input, ...match, ifMatch });
  const refusal = isRefusal(outcome) ? outcome : undefined;
  if (refusal?.code === "INVALID_INPUT") return outcome;
  if (ifMatch?.length === 0) throw failed("It holds no tag of this resource.");
  if (refusal?.code === "NOT_FOUND" || (ifMatch && refusal?.code === "VERSION_CONFLICT")) {
    throw failed(refusal.message);
  }
  return outcome;
}

function failed(why: string): Fault {
  return new Fault("PRECONDITION_FAILED", `If-Match does not hold, so nothing was written. ${why}`);
}
