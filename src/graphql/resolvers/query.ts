import { findClaim, findClaimByCode, findClaims } from "../../services/claims/find.ts";
import { checkCode } from "../../services/codes/use-code.ts";
import { findCoupon, findCouponByCode, findCoupons } from "../../services/coupons/find.ts";
import { findEvents } from "../../services/events/feed.ts";
import { describeViewer, findKeys } from "../../services/keys/manage.ts";
import type { Context, Versioned } from "../context.ts";
import type { QueryResolvers } from "../resolver-types.generated.ts";

export const Query: QueryResolvers = {
  node: async (_, { id }, context) =>
    (await one(context, findCoupon, id)) ?? one(context, findClaim, id),
  coupon: (_, { id }, context) => one(context, findCoupon, id),
  couponByCode: (_, { code }, context) => one(context, findCouponByCode, code),
  claim: (_, { id }, context) => one(context, findClaim, id),
  claimByCode: (_, { code }, context) => one(context, findClaimByCode, code),
  checkCode: (_, input, { services, caller }) => checkCode(services, caller, input),
  coupons: (_, page, { services, caller }) => findCoupons(services, caller, page),
  claims: (_, page, { services, caller }) => findClaims(services, caller, page),
  events: (_, page, { services, caller }) => findEvents(services, caller, page),
  keys: (_, __, { services, caller }) => findKeys(services, caller),
  viewer: (_, __, { caller }) => describeViewer(caller),
};

async function one<Resource extends Versioned>(
  { services, caller, onResource }: Context,
  find: (
    services: Context["services"],
    caller: Context["caller"],
    key: string,
  ) => Promise<Resource | null>,
  key: string,
): Promise<Resource | null> {
  const resource = await find(services, caller, key);
  if (resource) onResource?.(resource);
  return resource;
}
