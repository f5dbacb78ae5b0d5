import { readFileSync } from "node:fs";
import { makeExecutableSchema } from "@graphql-tools/schema";
import { GraphQLScalarType, type GraphQLSchema } from "graphql";
import type { Coupon } from "../domain/coupon.ts";
import { watchCoupon } from "../services/coupons/watch.ts";
import type { Resolvers, SubscriptionResolvers } from "./resolver-types.generated.ts";
import { Mutation } from "./resolvers/mutation.ts";
import { pools } from "./resolvers/pools.ts";
import { Query } from "./resolvers/query.ts";
import { reports } from "./resolvers/reports.ts";
import { types } from "./resolvers/types.ts";

// Input passes through untouched. The use cases check it, so that a bad date or amount is listed
// in an InputError with every other problem, rather than failing the request by itself.
const DateTime = new GraphQLScalarType({
  name: "DateTime",
  serialize: (instant) => new Date(instant as number).toISOString(),
});

const Subscription: SubscriptionResolvers = {
  couponUpdated: {
    subscribe: (_, { id }, { services, caller }) => watchCoupon(services, caller, id),
    resolve: (coupon: Coupon) => coupon,
  },
};

export function createSchema(): GraphQLSchema {
  const typeDefs = readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8");
  const core: Resolvers = { DateTime, ...types, Query, Mutation, Subscription };
  return makeExecutableSchema({ typeDefs, resolvers: [core, pools, reports] });
}
