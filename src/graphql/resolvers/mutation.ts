import type { GraphQLResolveInfo } from "graphql";
import type { Caller } from "../../domain/caller.ts";
import type { Result } from "../../domain/result.ts";
import {
  adjustRedemption,
  cancelClaim,
  redeemClaim,
  releaseClaim,
  reserveClaim,
  reverseRedemption,
} from "../../services/claims/checkout.ts";
import { claimCoupon, claimCoupons } from "../../services/claims/claim.ts";
import { extendClaims, revokeClaims } from "../../services/claims/revoke-and-extend.ts";
import { claimCode, redeemCode, reserveCode } from "../../services/codes/use-code.ts";
import { createCoupon } from "../../services/coupons/create.ts";
import {
  archiveCoupon,
  pauseCoupon,
  resumeCoupon,
  updateCoupon,
  updateCoupons,
} from "../../services/coupons/edit.ts";
import type { Services } from "../../services/services.ts";
import type { Context } from "../context.ts";
import { underIfMatch } from "../if-match.ts";
import type { MutationResolvers } from "../resolver-types.generated.ts";

type UseCase<Input, Outcome> = (
  services: Services,
  caller: Caller,
  input: Input,
) => Promise<Outcome>;

export const Mutation: MutationResolvers = {
  createCoupon: mutation(createCoupon),
  updateCoupon: mutation(updateCoupon),
  updateCoupons: mutation(updateCoupons),
  pauseCoupon: mutation(pauseCoupon),
  resumeCoupon: mutation(resumeCoupon),
  archiveCoupon: mutation(archiveCoupon),
  claimCoupon: mutation(claimCoupon),
  claimCoupons: mutation(claimCoupons),
  reserveClaim: mutation(reserveClaim),
  releaseClaim: mutation(releaseClaim),
  redeemClaim: mutation(redeemClaim),
  reverseRedemption: mutation(reverseRedemption),
  adjustRedemption: mutation(adjustRedemption),
  cancelClaim: mutation(cancelClaim),
  revokeClaims: mutation(revokeClaims),
  extendClaims: mutation(extendClaims),
  claimCode: mutation(claimCode),
  reserveCode: mutation(reserveCode),
  redeemCode: mutation(redeemCode),
};

/** What every mutation shares: If-Match on the way in; the metrics and the ETag on the way out. */
export function mutation<Input extends object, Outcome extends Result | Result[]>(
  useCase: UseCase<Input, Outcome>,
): (root: unknown, input: Input, context: Context, info: GraphQLResolveInfo) => Promise<Outcome> {
  return async (_, input, context, info) => {
    const { services, caller, trace, ifMatch, onResource } = context;
    const run = (input: Input): Promise<Outcome> =>
      services.observe(info.fieldName, trace, () => useCase(services, caller, input));
    const outcome = await (ifMatch ? underIfMatch(ifMatch, input, run) : run(input));

    const result: Result | Result[] = outcome;
    if (Array.isArray(result)) return outcome;
    if (result.kind === "coupon") onResource?.(result.coupon);
    if (result.kind === "claim") onResource?.(result.claim);
    return outcome;
  };
}
