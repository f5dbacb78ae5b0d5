import {
  isExecutableDefinitionNode,
  Kind,
  type DocumentNode,
  type FieldNode,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from "graphql";
import { LIMITS } from "../../domain/limits.ts";
import { tooComplex } from "./document.ts";

/** A field with its fragments spread. */
export interface Branch {
  field: FieldNode;
  children: Branch[];
}

export interface Outline {
  operation: OperationDefinitionNode;
  roots: Branch[];
}

/**
 * Spreads each operation's fragments, within the limits on size, depth and aliases. It runs before
 * validation, so it leaves unknown fragments and cycles for that to name.
 */
export function outlineOperations(document: DocumentNode): Outline[] {
  const fragments = new Map(
    document.definitions
      .filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
      .map((fragment) => [fragment.name.value, fragment.selectionSet]),
  );
  let selections = 0;
  let aliases = 0;

  function spread(set: SelectionSetNode | undefined, depth: number, within: string[]): Branch[] {
    return (set?.selections ?? []).flatMap((selection): Branch[] => {
      if (++selections > LIMITS.selections) throw tooComplex("selections", LIMITS.selections);
      if (selection.kind === Kind.INLINE_FRAGMENT)
        return spread(selection.selectionSet, depth, within);
      if (selection.kind === Kind.FRAGMENT_SPREAD) {
        const name = selection.name.value;
        return within.includes(name) ? [] : spread(fragments.get(name), depth, [...within, name]);
      }
      if (depth > LIMITS.depth) throw tooComplex("depth", LIMITS.depth);
      if (selection.alias && ++aliases > LIMITS.aliases)
        throw tooComplex("aliases", LIMITS.aliases);
      return [{ field: selection, children: spread(selection.selectionSet, depth + 1, within) }];
    });
  }

  // Validation follows the spreads of unused fragments too, so they are held to the same limits.
  return document.definitions.filter(isExecutableDefinitionNode).flatMap((definition) => {
    selections = aliases = 0;
    const roots = spread(definition.selectionSet, 1, []);
    return definition.kind === Kind.OPERATION_DEFINITION ? { operation: definition, roots } : [];
  });
}
