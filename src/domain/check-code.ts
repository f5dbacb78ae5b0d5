import { canReach } from "./caller.ts";
import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { decideCode, type CodeRequest } from "./decide-code.ts";
import { quote, refusedQuote, type Quote } from "./discount.ts";
import { Draft } from "./draft.ts";
import { isRefusal, type Refusal } from "./result.ts";
import { ClaimIndex, type Snapshot } from "./snapshot.ts";

export interface CodeCheck {
  /** Null if the code can be used. */
  refusal: Refusal | null;
  coupon: Coupon | null;
  /** The stored claim that would be used, or that is in the way. */
  claim: Claim | null;
  quote: Quote | null;
}

export function refusedCheck(refusal: Refusal): CodeCheck {
  return { refusal, coupon: null, claim: null, quote: null };
}

/** What each request would be told if it came alone. Its draft is thrown away. */
export function checkCodes(snapshot: Snapshot, requests: readonly CodeRequest[]): CodeCheck[] {
  const index = new ClaimIndex(snapshot.claims.values());
  return requests.map((request) => {
    const result = decideCode(new Draft(snapshot, index), request);
    if (result.kind === "invalid") return refusedCheck(result);

    const refusal = isRefusal(result) ? result : null;
    const shown = isRefusal(result) ? result.current : result.claim;
    const claim = (shown && snapshot.claims.get(shown.id)) ?? null;
    const coupon = snapshot.coupons.get(
      (!refusal && claim?.couponId) || request.couponId,
    ) as Coupon;
    // A pool code that is no longer the user's to use shows nothing of a private coupon.
    const isDead = refusal?.code === "CODE_USED" || refusal?.code === "CODE_REVOKED";
    if (isDead && !canReach(request.caller, coupon)) return refusedCheck(refusal);
    const { order } = request;
    const terms = (claim ?? coupon).discount;
    const priced = order && (refusal ? refusedQuote(refusal.code, order) : quote(terms, order));
    return { refusal, coupon, claim, quote: priced };
  });
}
