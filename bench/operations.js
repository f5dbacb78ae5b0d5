// The documents that the workloads send. The baseline gets the same text as the product.

const REFUSAL = "... on MutationError { code message }";
const CLAIM_FIELDS = "id code userId status";
const CLAIM_RESULT = `{ ... on ClaimSuccess { replayed claim { ${CLAIM_FIELDS} } } ${REFUSAL} }`;
const COUPON_RESULT = `{ ... on CouponSuccess { coupon { id version name } } ${REFUSAL} }`;

export const CLAIM = `mutation Claim($couponId: ID!, $userId: String, $key: String) {
  claimCoupon(couponId: $couponId, userId: $userId, idempotencyKey: $key) ${CLAIM_RESULT}
}`;

export const CLAIM_OFFER = `mutation ClaimOffer($couponId: ID!, $version: Int!, $key: String!) {
  claimCoupon(couponId: $couponId, expectedVersion: $version, match: COMPATIBLE, idempotencyKey: $key) ${CLAIM_RESULT}
}`;

export const CLAIM_MANY = `mutation ClaimMany($claims: [ClaimRequest!]!) {
  claimCoupons(claims: $claims) ${CLAIM_RESULT}
}`;

export const RESERVE = `mutation Reserve($id: ID!, $order: OrderInput!) {
  reserveClaim(id: $id, order: $order) ${CLAIM_RESULT}
}`;

export const REDEEM = `mutation Redeem($id: ID!, $order: OrderInput!) {
  redeemClaim(id: $id, order: $order) ${CLAIM_RESULT}
}`;

export const REDEEM_CODE = `mutation RedeemCode($code: String!, $userId: String!, $order: OrderInput!) {
  redeemCode(code: $code, userId: $userId, order: $order) ${CLAIM_RESULT}
}`;

export const CHECK_CODE = `query CheckCode($code: String!, $userId: String, $order: OrderInput) {
  checkCode(code: $code, userId: $userId, order: $order) { usable reason quote { amountOff total } }
}`;

export const REVOKE = `mutation Revoke($couponId: ID) {
  revokeClaims(couponId: $couponId) { ... on ChangeSuccess { changed hasMore } ${REFUSAL} }
}`;

export const CANCEL = `mutation Cancel($id: ID!) { cancelClaim(id: $id) ${CLAIM_RESULT} }`;

export const CREATE = `mutation Create($input: CouponInput!) {
  createCoupon(input: $input) ${COUPON_RESULT}
}`;

export const PAUSE = `mutation Pause($id: ID!) { pauseCoupon(id: $id) ${COUPON_RESULT} }`;

export const UPDATE = `mutation Update($id: ID!, $expectedVersion: Int, $patch: CouponPatch!) {
  updateCoupon(id: $id, expectedVersion: $expectedVersion, patch: $patch) ${COUPON_RESULT}
}`;

export const UPDATE_MANY = `mutation UpdateMany($updates: [CouponUpdate!]!) {
  updateCoupons(updates: $updates) ${COUPON_RESULT}
}`;

const COUPON_FIELDS = "id version name status quantity stock discount { percentOff }";

export const COUPON = `query Coupon($id: ID!) { coupon(id: $id) { ${COUPON_FIELDS} } }`;

export const CLAIM_BY_CODE = `query Till($code: String!) {
  claimByCode(code: $code) { ${CLAIM_FIELDS} }
}`;

export const CLAIMS = `query Claims(
  $first: Int = 20, $after: String, $userId: String, $couponId: ID, $status: ClaimStatus
) {
  claims(first: $first, after: $after, userId: $userId, couponId: $couponId, status: $status) {
    nodes { ${CLAIM_FIELDS} coupon { ${COUPON_FIELDS} } }
    pageInfo { hasNextPage endCursor }
  }
}`;

export const COUPONS = `query Coupons($first: Int = 20, $status: CouponStatus) {
  coupons(first: $first, status: $status) { nodes { ${COUPON_FIELDS} } }
}`;

export const COUPONS_WITH_CLAIMS = `query CouponsWithClaims($first: Int) {
  coupons(first: $first) { nodes { ${COUPON_FIELDS} claims(first: 5) { nodes { ${CLAIM_FIELDS} } } } }
}`;

export const EVENTS = `query Events($first: Int = 20, $after: String, $couponId: ID) {
  events(first: $first, after: $after, couponId: $couponId) {
    nodes { id type couponId claimId actor occurredAt data }
    pageInfo { hasNextPage endCursor }
  }
}`;

export const WATCH = "subscription Watch($id: ID!) { couponUpdated(id: $id) { id version stock } }";

export const order = (id) => ({ id, subtotal: 12_000, currency: "USD" });
