import { Fault } from "../../domain/fault.ts";
import { MAX_INT } from "../../domain/input/values.ts";
import { AMOUNTS, COUNTS } from "../../domain/stats.ts";
import { findStats, findTimeline } from "../../services/reports/stats.ts";
import type { Resolvers } from "../resolver-types.generated.ts";

/** Resolvers for sums, which fail rather than show one that their type cannot hold exactly. */
function upTo<Name extends string>(
  most: number,
  names: readonly Name[],
): Record<string, (totals: Record<Name, number>) => number> {
  const resolverOf = (name: Name) => (totals: Record<Name, number>) => {
    if (totals[name] <= most) return totals[name];
    throw new Fault(
      "BAD_USER_INPUT",
      `The total of ${name} is over ${most}, the most that this field can hold. Leave it out, ask for shorter periods, or run \`coupond report\`.`,
    );
  };
  return Object.fromEntries(names.map((name) => [name, resolverOf(name)]));
}

export const reports: Resolvers = {
  Coupon: {
    stats: ({ id }, _, { services, caller }) => findStats(services, caller, id),
    timeline: (coupon, range, { services, caller }) =>
      findTimeline(services, caller, coupon, range),
  },
  Stats: upTo(MAX_INT, COUNTS),
  CurrencyTotal: upTo(Number.MAX_SAFE_INTEGER, AMOUNTS),
};
