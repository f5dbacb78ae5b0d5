import { Kind, valueFromASTUntyped, type FieldNode, type ValueNode } from "graphql";
import { DEFAULT_PAGE_SIZE } from "../../domain/limits.ts";
import type { Branch, Outline } from "./outline.ts";

export type Variables = Record<string, unknown> | undefined;

/** An upper bound on the number of values that an operation answers with. */
export type Cost = (variables: Variables) => number;

/** Fields that can be far larger than one ordinary value. */
const WEIGHTS = new Map([
  ["description", 5],
  ["metadata", 20],
  ["data", 20],
]);

/** Introspection's lists take no `first`; these are about their lengths in this schema. */
const FIXED_LENGTHS = new Map([
  ["types", 20],
  ["fields", 5],
]);

/** For each field that yields many, the argument that says how many. */
const SIZED_BY = new Map([
  ["coupons", "first"],
  ["claims", "first"],
  ["events", "first"],
  ["updateCoupons", "updates"],
  ["claimCoupons", "claims"],
]);

/** Does once what it can without the variables, since the result is asked on every request. */
export function costOf({ operation, roots }: Outline): Cost {
  const defaults = new Map(
    operation.variableDefinitions?.map((it) => [it.variable.name.value, it.defaultValue]),
  );

  function resolve(value: ValueNode | undefined, variables: Variables): unknown {
    if (value?.kind === Kind.LIST) return value.values;
    if (value?.kind !== Kind.VARIABLE) return value && valueFromASTUntyped(value);
    const given = variables?.[value.name.value];
    return given === undefined ? resolve(defaults.get(value.name.value), undefined) : given;
  }

  function lengthOf(field: FieldNode, argument: string, variables: Variables): number {
    const size = resolve(
      field.arguments?.find((it) => it.name.value === argument)?.value,
      variables,
    );
    if (Array.isArray(size)) return size.length;
    return typeof size === "number" ? Math.max(size, 1) : DEFAULT_PAGE_SIZE;
  }

  function total(branches: Branch[]): { fixed: number; varying: Cost[] } {
    let fixed = 0;
    const varying: Cost[] = [];
    for (const { field, children } of branches) {
      const name = field.name.value;
      const inner = total(children);
      const argument = SIZED_BY.get(name);
      fixed += WEIGHTS.get(name) ?? 1;
      if (argument) {
        varying.push((variables) => lengthOf(field, argument, variables) * sum(inner, variables));
      } else {
        fixed += (FIXED_LENGTHS.get(name) ?? 1) * inner.fixed;
        varying.push(...inner.varying);
      }
    }
    return { fixed, varying };
  }

  const whole = total(roots);
  return (variables) => sum(whole, variables);
}

function sum({ fixed, varying }: { fixed: number; varying: Cost[] }, variables: Variables): number {
  return varying.reduce((cost, part) => cost + part(variables), fixed);
}
