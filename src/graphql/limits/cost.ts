import { Kind, valueFromASTUntyped, type FieldNode, type ValueNode } from "graphql";
import { mostBuckets } from "../../domain/input/report.ts";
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
  ["itemTags", 10],
  ["excludedTags", 10],
]);

/** Adds the fields that only keys are shown. */
export const KEY_WEIGHTS = new Map([...USER_WEIGHTS, ["metadata", 60], ["data", 60], ["stats", 5]]);

/** About how long the lists are that take no `first`. The first two are introspection's. */
const FIXED_LENGTHS = new Map([
  ["types", 20],
  ["fields", 5],
  ["otherCurrencies", 3],
  ["periodLimits", 3],
  ["budgets", 3],
  ["amounts", 3],
  ["keys", 100],
]);

type Arguments = (name: string) => unknown;
type Length = (given: Arguments) => number;

/** A larger page is refused later, by an error that names the argument. */
const pageLength: Length = (given) => {
  const first = given("first");
  return typeof first === "number"
    ? Math.min(Math.max(first, 1), LIMITS.pageSize)
    : DEFAULT_PAGE_SIZE;
};

const lengthOf =
  (argument: string): Length =>
  (given) => {
    const items = given(argument);
    return Array.isArray(items) ? items.length : DEFAULT_PAGE_SIZE;
  };

const timelineLength: Length = (given) =>
  mostBuckets({ from: given("from"), to: given("to"), step: given("step") });

/** For each field that yields many: how many its arguments ask for, and what each row costs. */
const SIZED_BY = new Map([
  ["coupons", { length: pageLength, row: 20 }],
  ["claims", { length: pageLength, row: 2 }],
  ["codes", { length: pageLength, row: 2 }],
  ["events", { length: pageLength, row: 10 }],
  ["updateCoupons", { length: lengthOf("updates"), row: 20 }],
  ["claimCoupons", { length: lengthOf("claims"), row: 5 }],
  ["timeline", { length: timelineLength, row: 5 }],
]);

const countOf = (items: unknown): number => (Array.isArray(items) ? items.length : 0);

function linesAndTags(lines: unknown): number {
  // GraphQL takes a lone item for a list of one.
  const listed = [lines ?? []].flat() as ({ tags?: unknown } | null)[];
  return listed.reduce((cost, line) => cost + 1 + countOf(line?.tags), 0);
}

function codesToGenerate(count: unknown): number {
  return typeof count === "number" ? Math.min(Math.max(count, 0), LIMITS.codesPerCall) : 0;
}

/** Fields whose work grows with an argument. One variable can feed any number of them. */
const INPUT_COSTS = new Map<string, (given: Arguments) => number>([
  ["quote", (given) => linesAndTags(given("lines"))],
  ["checkCode", (given) => linesAndTags((given("order") as { lines?: unknown } | null)?.lines)],
  ["generateCodes", (given) => codesToGenerate(given("count"))],
  ["addCodes", (given) => countOf(given("codes"))],
  ["revokeCodes", (given) => countOf(given("codes"))],
]);

/** Does once what it can without the variables, since the result is asked on every request. */
export function costOf({ operation, roots }: Outline, weights: Map<string, number>): Cost {
  const defaults = new Map(
    operation.variableDefinitions?.map((it) => [it.variable.name.value, it.defaultValue]),
  );

  function resolve(value: ValueNode | undefined, variables: Variables): unknown {
    if (value?.kind === Kind.LIST) return value.values.map((it) => resolve(it, variables));
    if (value?.kind === Kind.OBJECT) {
      return Object.fromEntries(
        value.fields.map((it) => [it.name.value, resolve(it.value, variables)]),
      );
    }
    if (value?.kind !== Kind.VARIABLE) return value && valueFromASTUntyped(value);
    const name = value.name.value;
    if (variables && Object.hasOwn(variables, name)) return variables[name];
    return resolve(defaults.get(name), undefined);
  }

  function argumentsOf(field: FieldNode, variables: Variables): Arguments {
    return (name) =>
      resolve(field.arguments?.find((it) => it.name.value === name)?.value, variables);
  }

  function total(branches: Branch[]): { fixed: number; varying: Cost[] } {
    let fixed = 0;
    const varying: Cost[] = [];
    for (const { field, children } of branches) {
      const name = field.name.value;
      const inner = total(children);
      const sized = SIZED_BY.get(name);
      fixed += weights.get(name) ?? 1;
      const inputCost = INPUT_COSTS.get(name);
      if (inputCost) varying.push((variables) => inputCost(argumentsOf(field, variables)));
      if (sized) {
        const { length, row } = sized;
        varying.push(
          (variables) => length(argumentsOf(field, variables)) * (row + sum(inner, variables)),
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
