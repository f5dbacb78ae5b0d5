import { randomUUID } from "node:crypto";
import { OperatorError } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Reply, Send } from "./client.ts";

export interface CouponView {
  id: string;
  name: string;
  version: number;
  stock: number;
}

export interface CouponResult {
  coupon?: CouponView;
  code?: string;
}

export interface ClaimResult {
  claim?: { id: string };
  replayed?: boolean;
  code?: string;
}

export interface StoredClaim {
  id: string;
  userId: string;
}

const COUPON = "id name version stock";
const REFUSAL = "... on MutationError { code }";
const COUPON_RESULT = `{ ... on CouponSuccess { coupon { ${COUPON} } } ${REFUSAL} }`;

const CREATE = `mutation ($input: CouponInput!, $key: String) {
  result: createCoupon(input: $input, idempotencyKey: $key) ${COUPON_RESULT} }`;
const RENAME = `mutation ($id: ID!, $version: Int, $name: String) {
  result: updateCoupon(id: $id, expectedVersion: $version, patch: { name: $name }) ${COUPON_RESULT} }`;
const ARCHIVE = `mutation ($id: ID!) { result: archiveCoupon(id: $id) ${COUPON_RESULT} }`;
const CLAIM = `mutation ($couponId: ID!, $userId: String, $key: String) {
  result: claimCoupon(couponId: $couponId, userId: $userId, idempotencyKey: $key) {
    ... on ClaimSuccess { replayed claim { id } } ${REFUSAL} } }`;
const READ = `query ($id: ID!) { result: coupon(id: $id) { ${COUPON} } }`;
const LIST = `query ($couponId: ID, $after: String) {
  result: claims(couponId: $couponId, first: ${LIMITS.pageSize}, after: $after) {
    nodes { id userId } pageInfo { hasNextPage endCursor } } }`;

export async function greet(send: Send): Promise<void> {
  await send("{ result: __typename }");
}

export async function createCoupon(send: Send, quantity: number): Promise<CouponView> {
  const input = {
    name: "coupond drill",
    visibility: "PRIVATE",
    quantity,
    perUserLimit: 1,
    // Its claims outlive the drill, so they are worth next to nothing, and soon expire.
    discount: { percentOff: 0.01 },
    claimLifetimeSeconds: 60,
  };
  return succeeded("createCoupon", await send(CREATE, { input, key: randomUUID() }));
}

export async function archiveCoupon(send: Send, id: string): Promise<void> {
  succeeded("archiveCoupon", await send(ARCHIVE, { id }));
}

export async function rename(
  send: Send,
  { id, version }: CouponView,
  name: string,
): Promise<CouponResult> {
  return (await send<CouponResult>(RENAME, { id, version, name })).result;
}

export function claim(
  send: Send,
  couponId: string,
  userId: string,
  key: string,
): Promise<Reply<ClaimResult>> {
  return send(CLAIM, { couponId, userId, key });
}

export async function readCoupon(send: Send, id: string): Promise<CouponView> {
  const { result } = await send<CouponView | null>(READ, { id });
  if (result) return result;
  throw new OperatorError(
    `An instance does not know the coupon ${id}. Do they share one database?`,
  );
}

export async function listClaims(send: Send, couponId: string): Promise<StoredClaim[]> {
  type Page = { nodes: StoredClaim[]; pageInfo: { hasNextPage: boolean; endCursor: string } };
  const claims: StoredClaim[] = [];
  for (let after: string | null = null; ;) {
    const { result }: Reply<Page> = await send(LIST, { couponId, after });
    claims.push(...result.nodes);
    if (!result.pageInfo.hasNextPage) return claims;
    after = result.pageInfo.endCursor;
  }
}

function succeeded(operation: string, { result }: Reply<CouponResult>): CouponView {
  if (result.coupon) return result.coupon;
  throw new OperatorError(`The drill's ${operation} was refused: ${result.code}`);
}
