// Who may have each field of the schema. `holder` is the end user who has the claims that the
// documents name, and `stranger` is another. In a document, `$name` is an id and `…` the selection.

export const KEYS = ["admin", "editor", "service", "reader"];
export const ANYONE = [...KEYS, "holder", "stranger"];
const ADMINS = ["admin"];
const EDITORS = ["admin", "editor"];
const CHECKOUT = ["admin", "service"];
const STAFF = ["admin", "editor", "service"];
export const HOLDERS = [...STAFF, "holder"];
export const CLAIMERS = [...HOLDERS, "stranger"];

const words = (text) => text.trim().split(/\s+/);

export const ROOT_FIELDS = [
  ["Query", ANYONE, "node coupon couponByCode coupons claim claimByCode"],
  ["Query", CLAIMERS, "claims checkCode"],
  ["Query", KEYS, "viewer"],
  ["Query", STAFF, "events"],
  ["Query", ADMINS, "keys"],
  ["Mutation", CLAIMERS, "claimCoupon claimCoupons claimCode cancelClaim"],
  [
    "Mutation",
    CHECKOUT,
    "reserveClaim releaseClaim redeemClaim adjustRedemption reverseRedemption",
  ],
  ["Mutation", CHECKOUT, "reserveCode redeemCode"],
  ["Mutation", EDITORS, "createCoupon updateCoupon updateCoupons pauseCoupon resumeCoupon"],
  ["Mutation", EDITORS, "archiveCoupon revokeClaims extendClaims"],
  ["Mutation", EDITORS, "generateCodes addCodes revokeCodes"],
  ["Mutation", ADMINS, "createKey revokeKey eraseUser"],
].flatMap(([type, allowed, fields]) => words(fields).map((field) => ({ type, field, allowed })));

const ofCoupon = (selection) => `{ coupon(id: $couponId) { ${selection} } }`;
const row = (via, allowed, fields, restricted = {}) => ({ via, allowed, fields, restricted });

/** A way to each type, who gets there, the fields that all of them see, and those that fewer do. */
const TYPES = {
  Coupon: row(
    ofCoupon("…"),
    ANYONE,
    `id version name description code visibility status redemptionsPaused quantity issued stock
     available perUserLimit periodLimits timeZone discount startsAt endsAt redeemBy
     claimLifetimeSeconds restockExpired createdAt updatedAt handsOutCodes`,
    {
      metadata: KEYS,
      budgets: KEYS,
      pool: KEYS,
      stats: KEYS,
      timeline: KEYS,
      claims: CLAIMERS,
      codes: EDITORS,
    },
  ),
  CouponConnection: row("{ coupons { … } }", ANYONE, "edges nodes pageInfo"),
  CouponEdge: row("{ coupons { edges { … } } }", ANYONE, "cursor node"),
  PageInfo: row(
    "{ coupons { pageInfo { … } } }",
    ANYONE,
    "hasNextPage hasPreviousPage startCursor endCursor",
  ),
  PeriodLimit: row(ofCoupon("periodLimits { … }"), ANYONE, "max per scope resetsAt"),
  Discount: row(
    ofCoupon("discount { … }"),
    ANYONE,
    "percentOff amountOff currency maxAmountOff minSubtotal otherCurrencies appliesTo itemTags excludedTags quote",
  ),
  CurrencyTerms: row(
    ofCoupon("discount { otherCurrencies { … } }"),
    ANYONE,
    "currency amountOff maxAmountOff minSubtotal",
  ),
  Quote: row(
    ofCoupon('discount { quote(subtotal: 1000, currency: "USD") { … } }'),
    ANYONE,
    "applies reason amountOff total",
  ),

  Budget: row(ofCoupon("budgets { … }"), KEYS, "amount currency spent held remaining"),
  CodePool: row(ofCoupon("pool { … }"), KEYS, "total unused"),
  Stats: row(ofCoupon("stats { … }"), KEYS, "claims cancellations redemptions reversals amounts"),
  CurrencyTotal: row(
    ofCoupon("stats { amounts { … } }"),
    KEYS,
    "currency subtotal amountOff refunded",
  ),
  StatsBucket: row(
    ofCoupon('timeline(from: "2020-01-01T00:00:00Z", to: "2020-01-02T00:00:00Z", step: DAY) { … }'),
    KEYS,
    "start stats",
  ),
  Viewer: row("{ viewer { … } }", KEYS, "role name keyId"),

  Claim: row(
    "{ claim(id: $held) { … } }",
    HOLDERS,
    "id version code poolCode userId status countsAsIssued coupon discount claimedAt expiresAt reservation redemption",
  ),
  Reservation: row("{ claim(id: $held) { reservation { … } } }", HOLDERS, "orderId expiresAt"),
  Redemption: row(
    "{ claim(id: $spent) { redemption { … } } }",
    HOLDERS,
    "orderId subtotal shipping amountOff total currency redeemedAt",
  ),
  ClaimConnection: row("{ claims { … } }", CLAIMERS, "edges nodes pageInfo"),
  ClaimEdge: row("{ claims { edges { … } } }", HOLDERS, "cursor node"),
  CodeCheck: row(
    '{ checkCode(code: "SALE") { … } }',
    CLAIMERS,
    "usable reason message retryAt coupon claim quote",
  ),

  EventConnection: row("{ events { … } }", STAFF, "edges nodes pageInfo"),
  EventEdge: row("{ events { edges { … } } }", STAFF, "cursor node"),
  Event: row(
    "{ events { nodes { … } } }",
    STAFF,
    "id type couponId claimId actor actorName occurredAt data",
  ),
  PoolCodeConnection: row(ofCoupon("codes { … }"), EDITORS, "nodes pageInfo"),
  PoolCode: row(ofCoupon("codes { nodes { … } }"), EDITORS, "code status batchId claim"),
  Key: row("{ keys { … } }", ADMINS, "id name role createdAt revokedAt"),

  CouponSuccess: row("mutation { resumeCoupon(id: $couponId) { … } }", EDITORS, "coupon"),
  ClaimSuccess: row(
    "mutation { claimCode(code: $code, userId: $userId) { … } }",
    HOLDERS,
    "claim replayed",
  ),
  ChangeSuccess: row(
    'mutation { revokeCodes(couponId: $couponId, codes: ["POOL-REVOKED"]) { … } }',
    EDITORS,
    "changed hasMore",
  ),
  CodesSuccess: row(
    'mutation { addCodes(couponId: $couponId, codes: ["POOL-UNUSED"]) { … } }',
    EDITORS,
    "batchId added existing taken",
  ),
  KeySuccess: row(
    'mutation { createKey(name: "Spare", role: READER) { … } }',
    ADMINS,
    "key secret",
  ),
  ConflictError: row(
    "mutation { cancelClaim(id: $held) { … } }",
    HOLDERS,
    "code message retryable currentVersion changedFields current retryAt",
  ),
  InputError: row(
    'mutation { cancelClaim(id: "") { … } }',
    CLAIMERS,
    "code message retryable problems",
  ),
  InputProblem: row(
    'mutation { cancelClaim(id: "") { ... on InputError { problems { … } } } }',
    CLAIMERS,
    "path message",
  ),
};

/** One request each. A restricted field is asked for alone, since its error can null its parent. */
export const SELECTIONS = Object.entries(TYPES).flatMap(
  ([type, { via, allowed, fields, restricted }]) => [
    { name: type, type, via, fields: words(fields), allowed },
    ...Object.entries(restricted).map(([field, allowed]) => ({
      name: `${type}.${field}`,
      type,
      via,
      fields: [field],
      allowed,
      isRestricted: true,
    })),
  ],
);

const ORDER = '{ id: "order-of-9", subtotal: 1000, currency: "USD" }';
const CURRENT = "... on ConflictError { current { … } }";

/** Every way to the holder's reserved claim, and who gets it that way. */
export const ROUTES = [
  [HOLDERS, "{ node(id: $held) { … } }"],
  [HOLDERS, "{ claim(id: $held) { … } }"],
  [HOLDERS, "{ claimByCode(code: $code) { … } }"],
  [HOLDERS, "{ claims { nodes { … } } }"],
  [HOLDERS, "{ claims(userId: $userId) { nodes { … } } }"],
  [HOLDERS, "{ claims(couponId: $couponId, status: RESERVED) { nodes { … } } }"],
  [HOLDERS, '{ claims(orderId: "order-of-9") { edges { node { … } } } }'],
  [HOLDERS, ofCoupon("claims { nodes { … } }")],
  [HOLDERS, "{ coupons { nodes { claims { nodes { … } } } } }"],
  [HOLDERS, "{ node(id: $couponId) { ... on Coupon { claims { nodes { … } } } } }"],
  [HOLDERS, "{ checkCode(code: $code, userId: $userId) { claim { … } } }"],
  [HOLDERS, '{ checkCode(code: "POOL-HELD", userId: $userId) { claim { … } } }'],
  [STAFF, `{ checkCode(code: "OTHER", userId: "bob", order: ${ORDER}) { claim { … } } }`],
  [STAFF, '{ checkCode(code: "POOL-HELD", userId: "bob") { claim { … } } }'],
  [STAFF, `mutation { claimCode(code: "POOL-HELD", userId: "bob") { ${CURRENT} } }`],
  [HOLDERS, `mutation { cancelClaim(id: $held) { ${CURRENT} } }`],
  [
    CHECKOUT,
    `mutation { redeemCode(code: "OTHER", userId: "bob", order: ${ORDER}) { ${CURRENT} } }`,
  ],
  [EDITORS, ofCoupon("codes { nodes { claim { … } } }")],
  [STAFF, "{ events(first: 100) { nodes { claimId actor data } } }"],
  [STAFF, "{ events(userId: $userId) { nodes { claimId } } }"],
].map(([allowed, via]) => ({ allowed, via }));
