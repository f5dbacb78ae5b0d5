import type { OperationTypeNode } from "graphql";
import { LRUCache } from "lru-cache/raw";
import { isKey, type Caller } from "../../domain/caller.ts";
import { LIMITS } from "../../domain/limits.ts";
import { costOf, type Cost, type Variables } from "./cost.ts";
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

type Shape = Omit<Inspection, "cost"> & { cost: Cost };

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
    const { type, onlyField } = known.shape;
    const cost = known.shape.cost(variables);
    const limit = isKey(caller) ? LIMITS.keyCost : LIMITS.userCost;
    if (cost > limit) throw tooComplex(`cost: it could answer with ${cost} values`, limit);
    return { type, onlyField, cost };
  };
}

function shapeOf(query: string, operationName: string | undefined): Shape {
  const found = outline(parseWithinLimits(query), operationName);
  if (!found) return { type: undefined, onlyField: undefined, cost: () => 0 };

  const fields = new Map(
    found.roots.map(({ field }) => [(field.alias ?? field.name).value, field.name.value]),
  );
  const names = [...fields.values()].filter((name) => name !== "__typename");
  const onlyField = names.length === 1 ? names[0] : undefined;
  return { type: found.operation.operation, onlyField, cost: costOf(found) };
}
