import type { Coupon } from "../../domain/coupon.ts";
import { watchCoupon } from "../../services/coupons/watch.ts";
import type { SubscriptionResolvers } from "../resolver-types.generated.ts";

export const Subscription: SubscriptionResolvers = {
  couponUpdated: {
    subscribe: (_, { id }, { services, caller }) => watchCoupon(services, caller, id),
    resolve: (coupon: Coupon) => coupon,
  },
};
