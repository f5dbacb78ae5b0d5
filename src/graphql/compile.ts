import {
  BREAK,
  Kind,
  visit,
  type DocumentNode,
  type ExecutionResult,
  type GraphQLSchema,
} from "graphql";
import { compileQuery, isCompiledQuery } from "graphql-jit";
import type { Variables } from "./limits/cost.ts";

/** Gives undefined, having run nothing, for variables that graphql-js has to judge. */
export type Compiled = (
  context: object,
  variables: Variables,
) => ExecutionResult | Promise<ExecutionResult> | undefined;

const LONGEST_SOURCE = 8_000;

/** Compiles an operation with graphql-jit, provided that it will answer as graphql-js would. */
export function compile(
  schema: GraphQLSchema,
  document: DocumentNode,
  operationName: string | undefined,
): Compiled | undefined {
  if ((document.loc?.end ?? 0) > LONGEST_SOURCE || isMiscompiled(document)) return undefined;
  const compiled = compileQuery(schema, document, operationName);
  if (!isCompiledQuery(compiled)) return undefined;
  const defaulted = document.definitions
    .flatMap((it) => (it.kind === Kind.OPERATION_DEFINITION && it.variableDefinitions) || [])
    .flatMap(({ variable, defaultValue }) => (defaultValue ? variable.name.value : []));

  return (context, variables) => {
    // A variable with a default may stand where null may not, and graphql-jit lets the null in.
    if (defaulted.some((name) => variables?.[name] === null)) return undefined;
    const result = compiled.query(undefined, context, variables);
    // No data means bad variables. graphql-js gives the words for that, so that they never vary.
    return result instanceof Promise || "data" in result ? result : undefined;
  };
}

/**
 * graphql-jit keeps names in plain objects, where an alias such as `__proto__` ends the process.
 * It also drops a variable that is inside a JSON literal.
 */
function isMiscompiled(document: DocumentNode): boolean {
  let found = false;
  visit(document, {
    enter(node) {
      if (node.kind === Kind.NAME) found = node.value in Object.prototype;
      if (node.kind === Kind.OBJECT_FIELD && node.name.value === "metadata") {
        found = node.value.kind !== Kind.VARIABLE;
      }
      return found ? BREAK : undefined;
    },
  });
  return found;
}
