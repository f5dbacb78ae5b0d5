import { Kind, valueFromASTUntyped, type FieldNode, type ValueNode } from "graphql";
import { DEFAULT_PAGE_SIZE, LIMITS } from "../../domain/limits.ts";
import type { Branch, Outline } from "./outline.ts";

export type Variables = Record<string, unknown> | undefined;

/** An upper bound on the work of an operation, in units of one small value in its answer. */
export type Cost = (variables: Variables) => number;

/** Fields that can take far more room or time than one ordinary value. */
export const USER_WEIGHTS = new Map([
  ["description", 15],
  ["quote", 10],
  ["checkCode", 20],
]);

/** End users are never shown these. */
export const KEY_WEIGHTS = new Map([...USER_WEIGHTS, ["metadata", 60], ["data", 60]]);

/** Introspection's lists take no `first`; these are about their lengths in this schema. */
const FIXED_LENGTHS = new Map([
  ["types", 20],
  ["fields", 5],
]);

/** For each field that yields many: the argument that says how many, and what each row costs. */
const SIZED_BY = new Map([
  ["coupons", { argument: "first", row: 20 }],
  ["claims", { argument: "first", row: 2 }],
  ["codes", { argument: "first", row: 2 }],
  ["events", { argument: "first", row: 10 }],
  ["updateCoupons", { argument: "updates", row: 20 }],
  ["claimCoupons", { argument: "claims", row: 5 }],
]);

/** Does once what it can without the variables, since the result is asked on every request. */
export function costOf({ operation, roots }: Outline, weights: Map<string, number>): Cost {
  const defaults = new Map(
    operation.variableDefinitions?.map((it) => [it.variable.name.value, it.defaultValue]),
  );

  function resolve(value: ValueNode | undefined, variables: Variables): unknown {
    if (value?.kind === Kind.LIST) return value.values;
    if (value?.kind !== Kind.VARIABLE) return value && valueFromASTUntyped(value);
    const name = value.name.value;
    if (variables && Object.hasOwn(variables, name)) return variables[name];
    return resolve(defaults.get(name), undefined);
  }

  function lengthOf(field: FieldNode, argument: string, variables: Variables): number {
    const size = resolve(
      field.arguments?.find((it) => it.name.value === argument)?.value,
      variables,
    );
    // A larger page is refused later, by an error that names the argument.
    if (typeof size === "number") return Math.min(Math.max(size, 1), LIMITS.pageSize);
    return Array.isArray(size) ? size.length : DEFAULT_PAGE_SIZE;
  }

  function total(branches: Branch[]): { fixed: number; varying: Cost[] } {
    let fixed = 0;
    const varying: Cost[] = [];
    for (const { field, children } of branches) {
      const name = field.name.value;
      const inner = total(children);
      const sized = SIZED_BY.get(name);
      fixed += weights.get(name) ?? 1;
      if (sized) {
        const { argument, row } = sized;
        varying.push(
          (variables) => lengthOf(field, argument, variables) * (row + sum(inner, variables)),
        );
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
