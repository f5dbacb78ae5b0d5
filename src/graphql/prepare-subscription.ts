import {
  GraphQLError,
  OperationTypeNode,
  specifiedRules,
  validate,
  type DocumentNode,
  type ExecutionArgs,
  type GraphQLSchema,
  type ValidationRule,
} from "graphql";
import { LRUCache } from "lru-cache/raw";
import { Fault } from "../domain/fault.ts";
import { LIMITS } from "../domain/limits.ts";
import type { Context } from "./context.ts";
import { parseWithinLimits, tooComplex } from "./limits/document.ts";
import type { GraphqlRequest, Inspection } from "./limits/inspect.ts";
import { outline } from "./limits/outline.ts";

/** Gives what to run, or why the document is invalid. Throws if the request is over a limit. */
export type PrepareSubscription = (
  request: GraphqlRequest,
  context: Context,
) => ExecutionArgs | readonly GraphQLError[];

const CACHED_CHARACTERS = 100_000;

/** graphql-js 16 throws a TypeError at a subscription whose one field is skipped. */
const rootIsUnconditional: ValidationRule = (context) => ({
  Directive(nodes) {
    if (context.getParentType() !== context.getSchema().getSubscriptionType()) return;
    const message = "A subscription's root field cannot take @skip or @include.";
    context.reportError(new GraphQLError(message, { nodes }));
  },
});

/** Subscriptions bypass Apollo, so this stands in for its parsing and validation. */
export function createSubscriptionPreparer(
  schema: GraphQLSchema,
  inspect: (request: GraphqlRequest, caller: Context["caller"]) => Inspection,
): PrepareSubscription {
  // Thousands of subscribers send the same text, and so share one syntax tree.
  const valid = new LRUCache<string, DocumentNode>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (_, query) => query.length,
  });

  return (request, context) => {
    const { query, operationName, variables } = request;
    const { cost } = inspect(request, context.caller);
    let document = valid.get(query);
    if (!document) {
      document = parseWithinLimits(query);
      const errors = validate(schema, document, [...specifiedRules, rootIsUnconditional]);
      for (const error of errors) error.extensions.code = "GRAPHQL_VALIDATION_FAILED";
      if (errors.length > 0) return errors;
      valid.set(query, document);
    }
    checkOperation(document, operationName, cost);
    return { schema, document, operationName, variableValues: variables, contextValue: context };
  };
}

function checkOperation(document: DocumentNode, name: string | undefined, cost: number): void {
  const found = outline(document, name);
  if (!found) {
    throw new GraphQLError("`operationName` must name one of the document's operations.", {
      extensions: { code: "OPERATION_RESOLUTION_FAILURE" },
    });
  }
  if (found.operation.operation !== OperationTypeNode.SUBSCRIPTION) {
    throw new Fault("BAD_REQUEST", "The socket is for subscriptions. Send the rest over HTTP.");
  }
  // It would be read for every subscriber on every change.
  if (found.roots.some(({ children }) => children.some((it) => it.field.name.value === "claims"))) {
    throw new Fault("TOO_COMPLEX", "A subscription cannot select `claims`. Query them over HTTP.");
  }
  if (cost > LIMITS.subscriptionCost) {
    throw tooComplex(`a subscription's cost, with ${cost} values`, LIMITS.subscriptionCost);
  }
}
