import type { OperationTypeNode } from "graphql";
import { LRUCache } from "lru-cache/raw";
import { isKey, type Caller } from "../../domain/caller.ts";
import { LIMITS } from "../../domain/limits.ts";
import { costOf, KEY_WEIGHTS, USER_WEIGHTS, type Cost, type Variables } from "./cost.ts";
import { parseWithinLimits, tooComplex } from "./document.ts";
import { outline } from "./outline.ts";

export interface GraphqlRequest {
  query: string;
  operationName?: string;
  variables?: Variables;
}

export interface Inspection {
  /** Undefined if the request names no operation that the document has. */
  type: OperationTypeNode | undefined;
  /** The root field's name if there is just one, leaving `__typename` aside. */
  onlyField: string | undefined;
  cost: number;
}

type Shape = Omit<Inspection, "cost"> & { keyCost: Cost; userCost: Cost };

/** Metadata may be a longer list than a bulk call's. Each item takes two bytes or more. */
const LONGEST_LIST = LIMITS.metadataBytes / 2;

/** A syntax tree takes about a hundred times the room of its text. */
const CACHED_CHARACTERS = 200_000;

/** Holds a request to the limits before anything validates or runs it. Throws if it is over one. */
export function createInspector(): (request: GraphqlRequest, caller: Caller) => Inspection {
  const shapes = new LRUCache<string, { operationName?: string; shape: Shape }>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ operationName = "" }, query) => 1 + query.length + operationName.length,
  });

  return ({ query, operationName, variables }, caller) => {
    let known = shapes.get(query);
    if (!known || known.operationName !== operationName) {
      known = { operationName, shape: shapeOf(query, operationName) };
      shapes.set(query, known);
    }
    if (variables) checkLists(variables);
    const { type, onlyField } = known.shape;
    const budget = isKey(caller) ? "keyCost" : "userCost";
    const cost = known.shape[budget](variables);
    const limit = LIMITS[budget];
    if (cost > limit) throw tooComplex(`cost, with ${cost}`, limit);
    return { type, onlyField, cost };
  };
}

/** GraphQL coerces a variable item by item, even for a field that is skipped. */
function checkLists(variables: Record<string, unknown>): void {
  for (const name in variables) {
    const value = variables[name];
    if (Array.isArray(value) && value.length > LONGEST_LIST) {
      throw tooComplex(`a list: it has ${value.length} items`, LONGEST_LIST);
    }
  }
}

function shapeOf(query: string, operationName: string | undefined): Shape {
  const found = outline(parseWithinLimits(query), operationName);
  if (!found) return { type: undefined, onlyField: undefined, keyCost: () => 0, userCost: () => 0 };

  const fields = new Map(
    found.roots.map(({ field }) => [(field.alias ?? field.name).value, field.name.value]),
  );
  const names = [...fields.values()].filter((name) => name !== "__typename");
  const onlyField = names.length === 1 ? names[0] : undefined;
  return {
    type: found.operation.operation,
    onlyField,
    keyCost: costOf(found, KEY_WEIGHTS),
    userCost: costOf(found, USER_WEIGHTS),
  };
}
