import { encodeCursor } from "../domain/input/page.ts";
import type { Page } from "../domain/page.ts";
import type { PageInfo } from "./resolver-types.generated.ts";

interface Connection<Item> {
  edges(page: Page<Item>): { cursor: string; node: Item }[];
  pageInfo(page: Page<Item>): PageInfo;
}

/** The resolvers that show a page as a Relay connection. */
export function connection<Item>(cursorText: (item: Item) => string): Connection<Item> {
  const cursorOf = (item: Item): string => encodeCursor(cursorText(item));
  return {
    edges: ({ nodes }) => nodes.map((node) => ({ cursor: cursorOf(node), node })),
    pageInfo({ nodes, after, hasNextPage }) {
      const [first, last] = [nodes[0], nodes.at(-1)];
      return {
        hasNextPage,
        hasPreviousPage: after !== null,
        startCursor: first && cursorOf(first),
        endCursor: last ? cursorOf(last) : after && encodeCursor(after),
      };
    },
  };
}
