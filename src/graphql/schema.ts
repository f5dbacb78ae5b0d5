import { readFileSync } from "node:fs";
import { makeExecutableSchema } from "@graphql-tools/schema";
import type { GraphQLSchema } from "graphql";
import type { Resolvers } from "./resolver-types.generated.ts";
import { Mutation } from "./resolvers/mutation.ts";
import { Query } from "./resolvers/query.ts";
import { scalars } from "./resolvers/scalars.ts";
import { Subscription } from "./resolvers/subscription.ts";
import { types } from "./resolvers/types.ts";

export function createSchema(): GraphQLSchema {
  const typeDefs = readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8");
  const resolvers: Resolvers = { ...scalars, ...types, Query, Mutation, Subscription };
  return makeExecutableSchema({ typeDefs, resolvers });
}
