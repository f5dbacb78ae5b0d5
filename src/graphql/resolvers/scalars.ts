import { GraphQLScalarType } from "graphql";
import type { Resolvers } from "../resolver-types.generated.ts";

// Input passes through untouched. The use cases check it, so that a bad date or amount is listed
// in an InputError with every other problem, rather than failing the request by itself.
export const scalars = {
  DateTime: new GraphQLScalarType({
    name: "DateTime",
    serialize: (instant) => new Date(instant as number).toISOString(),
  }),
} satisfies Resolvers;
