import { buildSchema, getNamedType, print } from "graphql";
import { readFileSync } from "node:fs";

const schema = buildSchema(readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8"));

const DISCOUNT = "discount { percentOff amountOff currency maxAmountOff minSubtotal }";
const LIMITS = `available timeZone periodLimits { max per scope resetsAt }
  budgets { amount currency spent held remaining } handsOutCodes pool { total unused }`;
const COUPON = `id version name description code visibility status quantity issued stock
  perUserLimit ${DISCOUNT} startsAt endsAt redeemBy claimLifetimeSeconds metadata
  redemptionsPaused restockExpired ${LIMITS} createdAt updatedAt`;
const CLAIM = `id version code poolCode userId status countsAsIssued coupon { id } ${DISCOUNT} claimedAt expiresAt
  reservation { orderId expiresAt }
  redemption { orderId subtotal amountOff total currency redeemedAt }`;
const EVENT = "id type couponId claimId actor occurredAt data";
const KEY = "id name role createdAt revokedAt";
const REFUSALS = `
  ... on MutationError { code message retryable }
  ... on InputError { problems { path message } }
  ... on ConflictError {
    currentVersion retryAt changedFields current { __typename id version ... on Coupon { stock } }
  }`;

const page = (node) =>
  `nodes { ${node} } pageInfo { hasNextPage hasPreviousPage startCursor endCursor }`;

const SELECTIONS = {
  Node: "__typename id",
  Coupon: COUPON,
  Claim: CLAIM,
  CouponConnection: page(COUPON),
  ClaimConnection: page(CLAIM),
  EventConnection: page(EVENT),
  CodeCheck: `usable reason message retryAt coupon { id version } claim { ${CLAIM} }
    quote { applies reason amountOff total }`,
  ChangeResult: `__typename ... on ChangeSuccess { changed hasMore } ${REFUSALS}`,
  CodesResult: `__typename ... on CodesSuccess { batchId added existing taken } ${REFUSALS}`,
  Key: KEY,
  KeyResult: `__typename ... on KeySuccess { key { ${KEY} } secret } ${REFUSALS}`,
  Viewer: "role name keyId",
  CouponResult: `__typename ... on CouponSuccess { coupon { ${COUPON} } } ${REFUSALS}`,
  ClaimResult: `__typename ... on ClaimSuccess { replayed claim { ${CLAIM} } } ${REFUSALS}`,
};

function documentFor(kind, { name, args, type }) {
  const variables = args.map(({ name, astNode }) => `$${name}: ${print(astNode.type)}`);
  const uses = args.map(({ name }) => `${name}: $${name}`);
  const listed = (items) => (items.length > 0 ? `(${items})` : "");
  const selection = SELECTIONS[getNamedType(type).name];
  return `${kind} ${listed(variables)} { ${name}${listed(uses)} { ${selection} } }`;
}

const documentsFor = (kind, root) =>
  Object.values(root.getFields()).map((field) => [field.name, documentFor(kind, field)]);

/** For each root field, a document that takes its arguments as variables and selects its result. */
export const operations = Object.fromEntries([
  ...documentsFor("query", schema.getQueryType()),
  ...documentsFor("mutation", schema.getMutationType()),
]);
