import { GraphQLError, Kind, parse, visit, type DocumentNode, type FieldNode } from "graphql";
import { Fault } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";

/** Validation compares every pair of fields that share a name, arguments and all. */
const MOST_COMPARISONS = 100_000;
/** In levels of the syntax tree: room for the deepest selection with the deepest metadata in it. */
const DEEPEST_SYNTAX = 3 * (2 * LIMITS.depth + LIMITS.metadataDepth);

export function tooComplex(what: string, limit: number): Fault {
  return new Fault("TOO_COMPLEX", `The request is over the limit of ${limit} for ${what}.`);
}

/** Parses a document, unless it is one that would be slow to validate. */
export function parseWithinLimits(source: string): DocumentNode {
  const document = parseTokens(source);
  if (document.definitions.length > LIMITS.definitions) {
    throw tooComplex("operations and fragments", LIMITS.definitions);
  }

  const earlierWeight = new Map<string, { count: number; weight: number }>();
  let selections = 0;
  let comparisons = 0;
  visit(document, {
    enter(node, _key, _parent, path) {
      if (path.length > DEEPEST_SYNTAX) throw tooComplex("depth", LIMITS.depth);
      if (node.kind === Kind.SELECTION_SET) selections += node.selections.length;
      if (selections > LIMITS.selections) throw tooComplex("selections", LIMITS.selections);
      if (node.kind !== Kind.FIELD) return;

      const name = (node.alias ?? node.name).value;
      // The answer repeats the name for every item of a list.
      if (name.length > LIMITS.aliasLength) throw tooComplex("alias length", LIMITS.aliasLength);
      const { count, weight } = earlierWeight.get(name) ?? { count: 0, weight: 0 };
      comparisons += weight + count * weightOf(node);
      earlierWeight.set(name, { count: count + 1, weight: weight + weightOf(node) });
      if (comparisons > MOST_COMPARISONS) throw tooComplex(`repeats of "${name}"`, count);
    },
  });
  return document;
}

function weightOf({ arguments: given = [] }: FieldNode): number {
  const characters = (given.at(-1)?.loc?.end ?? 0) - (given[0]?.loc?.start ?? 0);
  return 0.5 + characters / 4;
}

function parseTokens(source: string): DocumentNode {
  try {
    return parse(source, { maxTokens: LIMITS.tokens });
  } catch (error) {
    // The parser recurses, so nesting far past the limit overflows the stack.
    if (!(error instanceof GraphQLError)) throw tooComplex("depth", LIMITS.depth);
    // Only its text tells this apart from any other syntax error.
    if (error.message.includes(`${LIMITS.tokens} tokens`))
      throw tooComplex("tokens", LIMITS.tokens);
    error.extensions.code = "GRAPHQL_PARSE_FAILED";
    throw error;
  }
}
