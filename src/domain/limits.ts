/** Every fixed limit on what a client may send. The manual's table of limits mirrors this one. */
export const LIMITS = {
  keyBodyBytes: 4 * 1024 * 1024,
  userBodyBytes: 100 * 1024,
  tokens: 50_000,
  definitions: 100,
  selections: 2_000,
  depth: 20,
  aliases: 100,
  aliasLength: 100,
  keyCost: 250_000,
  userCost: 100_000,
  socketMessageBytes: 16 * 1024,
  socketSubscriptions: 100,
  userSubscriptions: 200,
  subscriptionCost: 200,
  pageSize: 1_000,
  bulkSize: 1_000,
  identifierLength: 255,
  nameLength: 200,
  descriptionLength: 2_000,
  metadataBytes: 8 * 1024,
  metadataDepth: 16,
  quantity: 1_000_000_000,
  reservationSeconds: 30 * 24 * 60 * 60,
} as const;

export const DEFAULT_PAGE_SIZE = 20;
