import {
  GraphQLError,
  specifiedRules,
  validate,
  type DocumentNode,
  type GraphQLSchema,
  type OperationTypeNode,
  type ValidationRule,
} from "graphql";
import type { Compiled } from "./compile.ts";
import { InvalidDocument } from "./errors.ts";
import { costOf, KEY_WEIGHTS, USER_WEIGHTS, type Cost } from "./limits/cost.ts";
import { argumentLength, parseWithinLimits } from "./limits/document.ts";
import { outlineOperations, type Branch, type Outline } from "./limits/outline.ts";

/** A document that is valid and within the limits. */
export interface Document {
  query: string;
  ast: DocumentNode;
  operations: Operation[];
  /** An upper estimate of the memory that it retains. */
  bytes: number;
}

export interface Operation {
  name: string | undefined;
  type: OperationTypeNode;
  /** The root field's name if there is just one, leaving `__typename` aside. */
  onlyField: string | undefined;
  introspects: boolean;
  /** One of `COUPON_LISTS` that a root field's own selection has. */
  selectedList: string | undefined;
  keyCost: Cost;
  userCost: Cost;
  /** An upper estimate of what compiling it would add to the document's `bytes`. */
  compiledBytes: number;
  runs: number;
  compiled?: Compiled;
}

/** The fields of a coupon that each take a query of their own. */
const COUPON_LISTS = new Set(["claims", "codes", "timeline"]);

/** Bytes of heap, rounded up. test/limits/retention.slow.ts holds them against the real heap. */
const BYTES = {
  document: 4_000,
  field: 300,
  compiledOperation: 30_000,
  compiledField: 6_000,
  compiledVariable: 40_000,
  compiledArgumentCharacter: 100,
};

/** graphql-js 16 throws a TypeError at a subscription whose one field is skipped. */
const rootIsUnconditional: ValidationRule = (context) => ({
  Directive(nodes) {
    if (context.getParentType() !== context.getSchema().getSubscriptionType()) return;
    const message = "A subscription's root field cannot take @skip or @include.";
    context.reportError(new GraphQLError(message, { nodes }));
  },
});

/** Parses, limits and validates. Throws if the document fails any of the three. */
export function analyse(schema: GraphQLSchema, text: string): Document {
  // A copy, because a string that was cut from a URL keeps the whole URL alive.
  const query = structuredClone(text);
  const { ast, bytes } = parseWithinLimits(query);
  const outlines = outlineOperations(ast);
  const errors = validate(schema, ast, [...specifiedRules, rootIsUnconditional]);
  for (const error of errors) error.extensions.code = "GRAPHQL_VALIDATION_FAILED";
  if (errors.length > 0) throw new InvalidDocument(errors);

  const fieldBytes = sumOver(
    outlines.flatMap(({ roots }) => roots),
    () => BYTES.field,
  );
  return {
    query,
    ast,
    operations: outlines.map(describe),
    bytes: BYTES.document + bytes + fieldBytes,
  };
}

function describe(outline: Outline): Operation {
  const { operation, roots } = outline;
  const fields = new Map(
    roots.map(({ field }) => [(field.alias ?? field.name).value, field.name.value]),
  );
  const names = [...fields.values()].filter((name) => name !== "__typename");
  return {
    name: operation.name?.value,
    type: operation.operation,
    onlyField: names.length === 1 ? names[0] : undefined,
    introspects: names.some((name) => name.startsWith("__")),
    selectedList: roots
      .flatMap(({ children }) => children.map(({ field }) => field.name.value))
      .find((name) => COUPON_LISTS.has(name)),
    keyCost: costOf(outline, KEY_WEIGHTS),
    userCost: costOf(outline, USER_WEIGHTS),
    compiledBytes:
      BYTES.compiledOperation +
      BYTES.compiledVariable * (operation.variableDefinitions?.length ?? 0) +
      sumOver(
        roots,
        ({ field }) =>
          BYTES.compiledField + BYTES.compiledArgumentCharacter * argumentLength(field),
      ),
    runs: 0,
    compiled: undefined,
  };
}

function sumOver(branches: Branch[], size: (branch: Branch) => number): number {
  return branches.reduce((sum, branch) => sum + size(branch) + sumOver(branch.children, size), 0);
}
