import type { CodeRequest } from "../../domain/decide-code.ts";
import type { TransitionRequest } from "../../domain/decide-transition.ts";
import type { ClaimResult } from "../../domain/result.ts";
import type { Services } from "../services.ts";

/**
 * Submits steps of stored claims, one for each id. Most leave their coupon alone, so they do not
 * queue on its row. Those that turn out to move its stock or its budget go again, and then do.
 */
export async function submitSteps(
  claimWrites: Services["claimWrites"],
  claimIds: string[],
  steps: (TransitionRequest | CodeRequest)[],
  { alone = false } = {},
): Promise<ClaimResult[]> {
  const requests = steps.map((step) => ({ mustNotMoveCoupon: true, ...step }));
  const results = await claimWrites.submit({ requests, rows: claimIds, alone });
  const sentBack = results.flatMap((result, place) =>
    result.kind === "conflict" && result.needsCoupon ? { place, couponId: result.needsCoupon } : [],
  );
  if (sentBack.length === 0) return results;

  const couponIds = new Set(sentBack.map(({ couponId }) => couponId));
  const again = await claimWrites.submit({
    requests: sentBack.map(({ place }) => steps[place] as (typeof steps)[number]),
    rows: [...couponIds, ...sentBack.map(({ place }) => claimIds[place] as string)],
    alone,
  });
  sentBack.forEach(({ place }, n) => (results[place] = again[n] as ClaimResult));
  return results;
}
