import type { ASTVisitor, GraphQLError, SourceLocation, ValidationContext } from "graphql";

const LOCATIONS_SHOWN = 10;

/**
 * A validation rule that checks nothing. To find a node's line, every error scans the document's
 * text, so a long document with many mistakes would take minutes. This leaves no text to scan.
 */
export function forgetText(context: ValidationContext): ASTVisitor {
  const { loc } = context.getDocument();
  if (loc) loc.source.body = "";
  return {};
}

/** From the tokens, which know their lines without the text. */
export function locationsOf({
  nodes,
  locations,
}: Partial<GraphQLError>): readonly SourceLocation[] | undefined {
  const tokens = nodes?.slice(0, LOCATIONS_SHOWN).flatMap((node) => node.loc?.startToken ?? []);
  return (
    tokens?.map(({ line, column }) => ({ line, column })) ?? locations?.slice(0, LOCATIONS_SHOWN)
  );
}
