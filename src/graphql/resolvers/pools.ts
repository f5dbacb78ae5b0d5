import type { Resolvers } from "../resolver-types.generated.ts";

export const pools: Resolvers = {};
