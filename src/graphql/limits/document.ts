import {
  GraphQLError,
  Kind,
  parse,
  TokenKind,
  visit,
  type DocumentNode,
  type FieldNode,
  type Token,
} from "graphql";
import { Fault } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";

/** Validation compares every pair of fields that share a name, arguments and all. */
const MOST_COMPARISONS = 100_000;
/** In levels of the syntax tree: room for the deepest selection with the deepest metadata in it. */
const DEEPEST_SYNTAX = 3 * (2 * LIMITS.depth + LIMITS.metadataDepth);
/** A token, with its share of the nodes and locations. */
const BYTES_PER_TOKEN = 500;
/** The lexer builds a string that has escapes as a chain of pieces, one for each. */
const BYTES_PER_STRING_CHARACTER = 32;

export function tooComplex(what: string, limit: number): Fault {
  return new Fault("TOO_COMPLEX", `The request is over the limit of ${limit} for ${what}.`);
}

/** Parses a document, unless it would be slow to validate. `bytes` is what the result retains. */
export function parseWithinLimits(source: string): { ast: DocumentNode; bytes: number } {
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
  // To find its line, every error scans the text, so a long document with many mistakes would take
  // minutes to validate. This leaves no text to scan.
  if (document.loc) document.loc.source.body = "";
  return { ast: document, bytes: 2 * source.length + unlinkTokens(document) };
}

export function argumentLength({ arguments: given = [] }: FieldNode): number {
  return (given.at(-1)?.loc?.end ?? 0) - (given[0]?.loc?.start ?? 0);
}

function weightOf(field: FieldNode): number {
  return 0.5 + argumentLength(field) / 4;
}

/**
 * Tokens form a linked list, through which a syntax tree keeps every comment alive, and comments do
 * not count towards the limit on tokens. Returns the bytes that the other tokens retain.
 */
function unlinkTokens({ loc }: DocumentNode): number {
  let bytes = 0;
  let token: Token | null | undefined = loc?.startToken;
  while (token) {
    const { kind, start, end, next }: Token = token;
    if (kind !== TokenKind.COMMENT) bytes += BYTES_PER_TOKEN;
    if (kind === TokenKind.STRING || kind === TokenKind.BLOCK_STRING) {
      bytes += BYTES_PER_STRING_CHARACTER * (end - start);
    }
    Object.assign(token, { prev: null, next: null });
    token = next;
  }
  return bytes;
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
