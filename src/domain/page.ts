export interface PageRequest {
  first: number;
  /** The decoded cursor of the last item of the page before. */
  after?: string | null;
}

export interface Page<Item> {
  nodes: Item[];
  after: string | null;
  hasNextPage: boolean;
}

/** `found` was read with a limit of one more than the page holds. */
export function toPage<Item>(found: Item[], { first, after }: PageRequest): Page<Item> {
  return { nodes: found.slice(0, first), after: after ?? null, hasNextPage: found.length > first };
}
