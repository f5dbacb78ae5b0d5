import type { GraphQLResolveInfo, GraphQLScalarType, GraphQLScalarTypeConfig } from 'graphql';
import type { Coupon as CouponModel } from '../domain/coupon.ts';
import type { Claim as ClaimModel, Reservation as ReservationModel, Redemption as RedemptionModel } from '../domain/claim.ts';
import type { OwnedDiscount } from '../services/claims/quote.ts';
import type { CodeCheck as CodeCheckModel } from '../domain/check-code.ts';
import type { ChangeSuccess as ChangeSuccessModel, Conflict, Invalid, CouponSuccess as CouponSuccessModel, ClaimSuccess as ClaimSuccessModel, CodesSuccess as CodesSuccessModel, KeySuccess as KeySuccessModel } from '../domain/result.ts';
import type { FeedEvent } from '../domain/event.ts';
import type { Quote as QuoteModel } from '../domain/discount.ts';
import type { Page } from '../domain/page.ts';
import type { PoolCode as PoolCodeModel } from '../domain/pool.ts';
import type { StoredKey } from '../domain/key.ts';
import type { Context } from './context.ts';
export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
export type Omit<T, K extends keyof T> = Pick<T, Exclude<keyof T, K>>;
export type RequireFields<T, K extends keyof T> = Omit<T, K> & { [P in K]-?: NonNullable<T[P]> };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  DateTime: { input: unknown; output: number; }
  JSON: { input: unknown; output: unknown; }
  MinorUnits: { input: unknown; output: number; }
};

export type Budget = {
  __typename?: 'Budget';
  amount: Scalars['MinorUnits']['output'];
  currency: Scalars['String']['output'];
  held: Scalars['MinorUnits']['output'];
  remaining: Scalars['MinorUnits']['output'];
  spent: Scalars['MinorUnits']['output'];
};

export type BudgetInput = {
  amount: Scalars['MinorUnits']['input'];
  currency: Scalars['String']['input'];
};

export type ChangeResult = ChangeSuccess | ConflictError | InputError;

export type ChangeSuccess = {
  __typename?: 'ChangeSuccess';
  changed: Scalars['Int']['output'];
  hasMore: Scalars['Boolean']['output'];
};

export type Claim = Node & Versioned & {
  __typename?: 'Claim';
  claimedAt: Scalars['DateTime']['output'];
  code: Scalars['String']['output'];
  countsAsIssued: Scalars['Boolean']['output'];
  coupon: Coupon;
  discount: Discount;
  expiresAt?: Maybe<Scalars['DateTime']['output']>;
  id: Scalars['ID']['output'];
  poolCode?: Maybe<Scalars['String']['output']>;
  redemption?: Maybe<Redemption>;
  reservation?: Maybe<Reservation>;
  status: ClaimStatus;
  userId: Scalars['String']['output'];
  version: Scalars['Int']['output'];
};

export type ClaimConnection = {
  __typename?: 'ClaimConnection';
  edges: Array<ClaimEdge>;
  nodes: Array<Claim>;
  pageInfo: PageInfo;
};

export type ClaimEdge = {
  __typename?: 'ClaimEdge';
  cursor: Scalars['String']['output'];
  node: Claim;
};

export type ClaimRequest = {
  couponId: Scalars['ID']['input'];
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  match?: InputMaybe<VersionMatch>;
  userId?: InputMaybe<Scalars['String']['input']>;
};

export type ClaimResult = ClaimSuccess | ConflictError | InputError;

export type ClaimStatus =
  | 'AVAILABLE'
  | 'CANCELLED'
  | 'EXPIRED'
  | 'REDEEMED'
  | 'RESERVED';

export type ClaimSuccess = {
  __typename?: 'ClaimSuccess';
  claim: Claim;
  replayed: Scalars['Boolean']['output'];
};

export type CodeCheck = {
  __typename?: 'CodeCheck';
  claim?: Maybe<Claim>;
  coupon?: Maybe<Coupon>;
  message?: Maybe<Scalars['String']['output']>;
  quote?: Maybe<Quote>;
  reason?: Maybe<ErrorCode>;
  retryAt?: Maybe<Scalars['DateTime']['output']>;
  usable: Scalars['Boolean']['output'];
};

export type CodePool = {
  __typename?: 'CodePool';
  total: Scalars['Int']['output'];
  unused: Scalars['Int']['output'];
};

export type CodesResult = CodesSuccess | ConflictError | InputError;

export type CodesSuccess = {
  __typename?: 'CodesSuccess';
  added: Scalars['Int']['output'];
  batchId: Scalars['ID']['output'];
  existing: Scalars['Int']['output'];
  taken: Array<Scalars['String']['output']>;
};

export type ConflictError = MutationError & {
  __typename?: 'ConflictError';
  changedFields: Array<Scalars['String']['output']>;
  code: ErrorCode;
  current?: Maybe<Versioned>;
  currentVersion?: Maybe<Scalars['Int']['output']>;
  message: Scalars['String']['output'];
  retryAt?: Maybe<Scalars['DateTime']['output']>;
  retryable: Scalars['Boolean']['output'];
};

export type Coupon = Node & Versioned & {
  __typename?: 'Coupon';
  available: Scalars['Int']['output'];
  budgets?: Maybe<Array<Budget>>;
  claimLifetimeSeconds?: Maybe<Scalars['Int']['output']>;
  claims: ClaimConnection;
  code?: Maybe<Scalars['String']['output']>;
  codes: PoolCodeConnection;
  createdAt: Scalars['DateTime']['output'];
  description?: Maybe<Scalars['String']['output']>;
  discount: Discount;
  endsAt?: Maybe<Scalars['DateTime']['output']>;
  handsOutCodes: Scalars['Boolean']['output'];
  id: Scalars['ID']['output'];
  issued: Scalars['Int']['output'];
  metadata?: Maybe<Scalars['JSON']['output']>;
  name: Scalars['String']['output'];
  perUserLimit?: Maybe<Scalars['Int']['output']>;
  periodLimits: Array<PeriodLimit>;
  pool?: Maybe<CodePool>;
  quantity: Scalars['Int']['output'];
  redeemBy?: Maybe<Scalars['DateTime']['output']>;
  redemptionsPaused: Scalars['Boolean']['output'];
  restockExpired: Scalars['Boolean']['output'];
  startsAt?: Maybe<Scalars['DateTime']['output']>;
  stats?: Maybe<Stats>;
  status: CouponStatus;
  stock: Scalars['Int']['output'];
  timeZone: Scalars['String']['output'];
  timeline?: Maybe<Array<StatsBucket>>;
  updatedAt: Scalars['DateTime']['output'];
  version: Scalars['Int']['output'];
  visibility: Visibility;
};


export type CouponClaimsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
};


export type CouponCodesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  batchId?: InputMaybe<Scalars['ID']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  status?: InputMaybe<PoolCodeStatus>;
};


export type CouponTimelineArgs = {
  from: Scalars['DateTime']['input'];
  step: Period;
  timeZone?: InputMaybe<Scalars['String']['input']>;
  to: Scalars['DateTime']['input'];
};

export type CouponConnection = {
  __typename?: 'CouponConnection';
  edges: Array<CouponEdge>;
  nodes: Array<Coupon>;
  pageInfo: PageInfo;
};

export type CouponEdge = {
  __typename?: 'CouponEdge';
  cursor: Scalars['String']['output'];
  node: Coupon;
};

export type CouponInput = {
  budgets?: InputMaybe<Array<BudgetInput>>;
  claimLifetimeSeconds?: InputMaybe<Scalars['Int']['input']>;
  code?: InputMaybe<Scalars['String']['input']>;
  description?: InputMaybe<Scalars['String']['input']>;
  discount: DiscountInput;
  endsAt?: InputMaybe<Scalars['DateTime']['input']>;
  handsOutCodes?: InputMaybe<Scalars['Boolean']['input']>;
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  name: Scalars['String']['input'];
  perUserLimit?: InputMaybe<Scalars['Int']['input']>;
  periodLimits?: InputMaybe<Array<PeriodLimitInput>>;
  quantity: Scalars['Int']['input'];
  redeemBy?: InputMaybe<Scalars['DateTime']['input']>;
  restockExpired?: InputMaybe<Scalars['Boolean']['input']>;
  startsAt?: InputMaybe<Scalars['DateTime']['input']>;
  timeZone?: InputMaybe<Scalars['String']['input']>;
  visibility?: InputMaybe<Visibility>;
};

export type CouponPatch = {
  budgets?: InputMaybe<Array<BudgetInput>>;
  claimLifetimeSeconds?: InputMaybe<Scalars['Int']['input']>;
  code?: InputMaybe<Scalars['String']['input']>;
  description?: InputMaybe<Scalars['String']['input']>;
  discount?: InputMaybe<DiscountInput>;
  endsAt?: InputMaybe<Scalars['DateTime']['input']>;
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  name?: InputMaybe<Scalars['String']['input']>;
  perUserLimit?: InputMaybe<Scalars['Int']['input']>;
  periodLimits?: InputMaybe<Array<PeriodLimitInput>>;
  quantity?: InputMaybe<Scalars['Int']['input']>;
  redeemBy?: InputMaybe<Scalars['DateTime']['input']>;
  restockExpired?: InputMaybe<Scalars['Boolean']['input']>;
  startsAt?: InputMaybe<Scalars['DateTime']['input']>;
  timeZone?: InputMaybe<Scalars['String']['input']>;
  visibility?: InputMaybe<Visibility>;
};

export type CouponResult = ConflictError | CouponSuccess | InputError;

export type CouponStatus =
  | 'ACTIVE'
  | 'ARCHIVED'
  | 'ENDED'
  | 'PAUSED'
  | 'SCHEDULED'
  | 'SOLD_OUT';

export type CouponSuccess = {
  __typename?: 'CouponSuccess';
  coupon: Coupon;
};

export type CouponUpdate = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  match?: InputMaybe<VersionMatch>;
  patch: CouponPatch;
};

export type CurrencyTerms = {
  __typename?: 'CurrencyTerms';
  amountOff?: Maybe<Scalars['MinorUnits']['output']>;
  currency: Scalars['String']['output'];
  maxAmountOff?: Maybe<Scalars['MinorUnits']['output']>;
  minSubtotal?: Maybe<Scalars['MinorUnits']['output']>;
};

export type CurrencyTermsInput = {
  amountOff?: InputMaybe<Scalars['MinorUnits']['input']>;
  currency: Scalars['String']['input'];
  maxAmountOff?: InputMaybe<Scalars['MinorUnits']['input']>;
  minSubtotal?: InputMaybe<Scalars['MinorUnits']['input']>;
};

export type CurrencyTotal = {
  __typename?: 'CurrencyTotal';
  amountOff: Scalars['MinorUnits']['output'];
  currency: Scalars['String']['output'];
  refunded: Scalars['MinorUnits']['output'];
  subtotal: Scalars['MinorUnits']['output'];
};

export type Discount = {
  __typename?: 'Discount';
  amountOff?: Maybe<Scalars['MinorUnits']['output']>;
  appliesTo: DiscountTarget;
  currency?: Maybe<Scalars['String']['output']>;
  excludedTags: Array<Scalars['String']['output']>;
  itemTags: Array<Scalars['String']['output']>;
  maxAmountOff?: Maybe<Scalars['MinorUnits']['output']>;
  minSubtotal?: Maybe<Scalars['MinorUnits']['output']>;
  otherCurrencies: Array<CurrencyTerms>;
  percentOff?: Maybe<Scalars['Float']['output']>;
  quote: Quote;
};


export type DiscountQuoteArgs = {
  currency: Scalars['String']['input'];
  lines?: InputMaybe<Array<OrderLineInput>>;
  shipping?: InputMaybe<Scalars['MinorUnits']['input']>;
  subtotal: Scalars['MinorUnits']['input'];
};

export type DiscountInput = {
  amountOff?: InputMaybe<Scalars['MinorUnits']['input']>;
  appliesTo?: InputMaybe<DiscountTarget>;
  currency?: InputMaybe<Scalars['String']['input']>;
  excludedTags?: InputMaybe<Array<Scalars['String']['input']>>;
  itemTags?: InputMaybe<Array<Scalars['String']['input']>>;
  maxAmountOff?: InputMaybe<Scalars['MinorUnits']['input']>;
  minSubtotal?: InputMaybe<Scalars['MinorUnits']['input']>;
  otherCurrencies?: InputMaybe<Array<CurrencyTermsInput>>;
  percentOff?: InputMaybe<Scalars['Float']['input']>;
};

export type DiscountTarget =
  | 'GOODS'
  | 'SHIPPING';

export type ErrorCode =
  | 'ALREADY_REDEEMED'
  | 'ALREADY_RESERVED'
  | 'ARCHIVED'
  | 'BELOW_MIN_SUBTOTAL'
  | 'BUDGET_EXHAUSTED'
  | 'CLAIM_CANCELLED'
  | 'CLAIM_EXPIRED'
  | 'CODE_REVOKED'
  | 'CODE_TAKEN'
  | 'CODE_USED'
  | 'CONTENDED'
  | 'CURRENCY_MISMATCH'
  | 'ENDED'
  | 'IDEMPOTENCY_KEY_REUSED'
  | 'INVALID_INPUT'
  | 'NOT_FOUND'
  | 'NOT_REDEEMED'
  | 'NOT_STARTED'
  | 'NO_ELIGIBLE_ITEMS'
  | 'ORDER_HAS_COUPON'
  | 'ORDER_REVERSED'
  | 'OUT_OF_CODES'
  | 'PAUSED'
  | 'PERIOD_LIMIT_REACHED'
  | 'QUANTITY_BELOW_ISSUED'
  | 'ROLLED_BACK'
  | 'SOLD_OUT'
  | 'USER_LIMIT_REACHED'
  | 'VERSION_CONFLICT'
  | 'VERSION_LIMIT_REACHED'
  | 'VERSION_REQUIRED';

export type Event = {
  __typename?: 'Event';
  actor: Scalars['String']['output'];
  actorName?: Maybe<Scalars['String']['output']>;
  claimId?: Maybe<Scalars['ID']['output']>;
  couponId: Scalars['ID']['output'];
  data: Scalars['JSON']['output'];
  id: Scalars['ID']['output'];
  occurredAt: Scalars['DateTime']['output'];
  type: Scalars['String']['output'];
};

export type EventConnection = {
  __typename?: 'EventConnection';
  edges: Array<EventEdge>;
  nodes: Array<Event>;
  pageInfo: PageInfo;
};

export type EventEdge = {
  __typename?: 'EventEdge';
  cursor: Scalars['String']['output'];
  node: Event;
};

export type InputError = MutationError & {
  __typename?: 'InputError';
  code: ErrorCode;
  message: Scalars['String']['output'];
  problems: Array<InputProblem>;
  retryable: Scalars['Boolean']['output'];
};

export type InputProblem = {
  __typename?: 'InputProblem';
  message: Scalars['String']['output'];
  path: Array<Scalars['String']['output']>;
};

export type Key = {
  __typename?: 'Key';
  createdAt: Scalars['DateTime']['output'];
  id: Scalars['ID']['output'];
  name: Scalars['String']['output'];
  revokedAt?: Maybe<Scalars['DateTime']['output']>;
  role: Role;
};

export type KeyResult = ConflictError | InputError | KeySuccess;

export type KeySuccess = {
  __typename?: 'KeySuccess';
  key: Key;
  secret?: Maybe<Scalars['String']['output']>;
};

export type LimitScope =
  | 'COUPON'
  | 'USER';

export type Mutation = {
  __typename?: 'Mutation';
  addCodes?: Maybe<CodesResult>;
  adjustRedemption?: Maybe<ClaimResult>;
  archiveCoupon?: Maybe<CouponResult>;
  cancelClaim?: Maybe<ClaimResult>;
  claimCode?: Maybe<ClaimResult>;
  claimCoupon?: Maybe<ClaimResult>;
  claimCoupons?: Maybe<Array<ClaimResult>>;
  createCoupon?: Maybe<CouponResult>;
  createKey?: Maybe<KeyResult>;
  eraseUser?: Maybe<ChangeResult>;
  extendClaims?: Maybe<ChangeResult>;
  generateCodes?: Maybe<CodesResult>;
  pauseCoupon?: Maybe<CouponResult>;
  redeemClaim?: Maybe<ClaimResult>;
  redeemCode?: Maybe<ClaimResult>;
  releaseClaim?: Maybe<ClaimResult>;
  reserveClaim?: Maybe<ClaimResult>;
  reserveCode?: Maybe<ClaimResult>;
  resumeCoupon?: Maybe<CouponResult>;
  reverseRedemption?: Maybe<ClaimResult>;
  revokeClaims?: Maybe<ChangeResult>;
  revokeCodes?: Maybe<ChangeResult>;
  revokeKey?: Maybe<KeyResult>;
  updateCoupon?: Maybe<CouponResult>;
  updateCoupons?: Maybe<Array<CouponResult>>;
};


export type MutationAddCodesArgs = {
  batchId?: InputMaybe<Scalars['ID']['input']>;
  codes: Array<Scalars['String']['input']>;
  couponId: Scalars['ID']['input'];
};


export type MutationAdjustRedemptionArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  order: OrderInput;
};


export type MutationArchiveCouponArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
};


export type MutationCancelClaimArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
};


export type MutationClaimCodeArgs = {
  code: Scalars['String']['input'];
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  userId?: InputMaybe<Scalars['String']['input']>;
};


export type MutationClaimCouponArgs = {
  couponId: Scalars['ID']['input'];
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  match?: InputMaybe<VersionMatch>;
  userId?: InputMaybe<Scalars['String']['input']>;
};


export type MutationClaimCouponsArgs = {
  atomic?: InputMaybe<Scalars['Boolean']['input']>;
  claims: Array<ClaimRequest>;
};


export type MutationCreateCouponArgs = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  input: CouponInput;
};


export type MutationCreateKeyArgs = {
  name: Scalars['String']['input'];
  role: Role;
};


export type MutationEraseUserArgs = {
  userId: Scalars['String']['input'];
};


export type MutationExtendClaimsArgs = {
  couponId?: InputMaybe<Scalars['ID']['input']>;
  expiresAt: Scalars['DateTime']['input'];
  ids?: InputMaybe<Array<Scalars['ID']['input']>>;
};


export type MutationGenerateCodesArgs = {
  batchId?: InputMaybe<Scalars['ID']['input']>;
  count: Scalars['Int']['input'];
  couponId: Scalars['ID']['input'];
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  pattern?: InputMaybe<Scalars['String']['input']>;
};


export type MutationPauseCouponArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  redemptions?: InputMaybe<Scalars['Boolean']['input']>;
};


export type MutationRedeemClaimArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  order: OrderInput;
};


export type MutationRedeemCodeArgs = {
  code: Scalars['String']['input'];
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  match?: InputMaybe<VersionMatch>;
  order: OrderInput;
  userId: Scalars['String']['input'];
};


export type MutationReleaseClaimArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  orderId: Scalars['String']['input'];
};


export type MutationReserveClaimArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  order: OrderInput;
  ttlSeconds?: InputMaybe<Scalars['Int']['input']>;
};


export type MutationReserveCodeArgs = {
  code: Scalars['String']['input'];
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  match?: InputMaybe<VersionMatch>;
  order: OrderInput;
  ttlSeconds?: InputMaybe<Scalars['Int']['input']>;
  userId: Scalars['String']['input'];
};


export type MutationResumeCouponArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
};


export type MutationReverseRedemptionArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  orderId: Scalars['String']['input'];
  restore?: InputMaybe<Scalars['Boolean']['input']>;
};


export type MutationRevokeClaimsArgs = {
  couponId?: InputMaybe<Scalars['ID']['input']>;
  ids?: InputMaybe<Array<Scalars['ID']['input']>>;
};


export type MutationRevokeCodesArgs = {
  batchId?: InputMaybe<Scalars['ID']['input']>;
  codes?: InputMaybe<Array<Scalars['String']['input']>>;
  couponId: Scalars['ID']['input'];
};


export type MutationRevokeKeyArgs = {
  id: Scalars['ID']['input'];
};


export type MutationUpdateCouponArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  match?: InputMaybe<VersionMatch>;
  patch: CouponPatch;
};


export type MutationUpdateCouponsArgs = {
  atomic?: InputMaybe<Scalars['Boolean']['input']>;
  updates: Array<CouponUpdate>;
};

export type MutationError = {
  code: ErrorCode;
  message: Scalars['String']['output'];
  retryable: Scalars['Boolean']['output'];
};

export type Node = {
  id: Scalars['ID']['output'];
};

export type OrderInput = {
  currency: Scalars['String']['input'];
  id: Scalars['String']['input'];
  lines?: InputMaybe<Array<OrderLineInput>>;
  shipping?: InputMaybe<Scalars['MinorUnits']['input']>;
  subtotal: Scalars['MinorUnits']['input'];
};

export type OrderLineInput = {
  amount: Scalars['MinorUnits']['input'];
  tags: Array<Scalars['String']['input']>;
};

export type PageInfo = {
  __typename?: 'PageInfo';
  endCursor?: Maybe<Scalars['String']['output']>;
  hasNextPage: Scalars['Boolean']['output'];
  hasPreviousPage: Scalars['Boolean']['output'];
  startCursor?: Maybe<Scalars['String']['output']>;
};

export type Period =
  | 'DAY'
  | 'HOUR'
  | 'MINUTE'
  | 'MONTH'
  | 'WEEK';

export type PeriodLimit = {
  __typename?: 'PeriodLimit';
  max: Scalars['Int']['output'];
  per: Period;
  resetsAt: Scalars['DateTime']['output'];
  scope: LimitScope;
};

export type PeriodLimitInput = {
  max: Scalars['Int']['input'];
  per: Period;
  scope?: InputMaybe<LimitScope>;
};

export type PoolCode = {
  __typename?: 'PoolCode';
  batchId: Scalars['ID']['output'];
  claim?: Maybe<Claim>;
  code: Scalars['String']['output'];
  status: PoolCodeStatus;
};

export type PoolCodeConnection = {
  __typename?: 'PoolCodeConnection';
  nodes: Array<PoolCode>;
  pageInfo: PageInfo;
};

export type PoolCodeStatus =
  | 'REVOKED'
  | 'UNUSED'
  | 'USED';

export type Query = {
  __typename?: 'Query';
  checkCode: CodeCheck;
  claim?: Maybe<Claim>;
  claimByCode?: Maybe<Claim>;
  claims: ClaimConnection;
  coupon?: Maybe<Coupon>;
  couponByCode?: Maybe<Coupon>;
  coupons: CouponConnection;
  events: EventConnection;
  keys: Array<Key>;
  node?: Maybe<Node>;
  viewer: Viewer;
};


export type QueryCheckCodeArgs = {
  code: Scalars['String']['input'];
  order?: InputMaybe<OrderInput>;
  userId?: InputMaybe<Scalars['String']['input']>;
};


export type QueryClaimArgs = {
  id: Scalars['ID']['input'];
};


export type QueryClaimByCodeArgs = {
  code: Scalars['String']['input'];
};


export type QueryClaimsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  couponId?: InputMaybe<Scalars['ID']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  orderId?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<ClaimStatus>;
  userId?: InputMaybe<Scalars['String']['input']>;
};


export type QueryCouponArgs = {
  id: Scalars['ID']['input'];
};


export type QueryCouponByCodeArgs = {
  code: Scalars['String']['input'];
};


export type QueryCouponsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  search?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<CouponStatus>;
};


export type QueryEventsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  claimId?: InputMaybe<Scalars['ID']['input']>;
  couponId?: InputMaybe<Scalars['ID']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  newestFirst?: InputMaybe<Scalars['Boolean']['input']>;
  types?: InputMaybe<Array<Scalars['String']['input']>>;
  userId?: InputMaybe<Scalars['String']['input']>;
};


export type QueryNodeArgs = {
  id: Scalars['ID']['input'];
};

export type Quote = {
  __typename?: 'Quote';
  amountOff: Scalars['MinorUnits']['output'];
  applies: Scalars['Boolean']['output'];
  reason?: Maybe<ErrorCode>;
  total: Scalars['MinorUnits']['output'];
};

export type Redemption = {
  __typename?: 'Redemption';
  amountOff: Scalars['MinorUnits']['output'];
  currency: Scalars['String']['output'];
  orderId: Scalars['String']['output'];
  redeemedAt: Scalars['DateTime']['output'];
  shipping: Scalars['MinorUnits']['output'];
  subtotal: Scalars['MinorUnits']['output'];
  total: Scalars['MinorUnits']['output'];
};

export type Reservation = {
  __typename?: 'Reservation';
  expiresAt: Scalars['DateTime']['output'];
  orderId: Scalars['String']['output'];
};

export type Role =
  | 'ADMIN'
  | 'EDITOR'
  | 'READER'
  | 'SERVICE';

export type Stats = {
  __typename?: 'Stats';
  amounts: Array<CurrencyTotal>;
  cancellations: Scalars['Int']['output'];
  claims: Scalars['Int']['output'];
  redemptions: Scalars['Int']['output'];
  reversals: Scalars['Int']['output'];
};

export type StatsBucket = {
  __typename?: 'StatsBucket';
  start: Scalars['DateTime']['output'];
  stats: Stats;
};

export type Subscription = {
  __typename?: 'Subscription';
  couponUpdated: Coupon;
};


export type SubscriptionCouponUpdatedArgs = {
  id: Scalars['ID']['input'];
};

export type VersionMatch =
  | 'ANY'
  | 'COMPATIBLE'
  | 'EXACT';

export type Versioned = {
  id: Scalars['ID']['output'];
  version: Scalars['Int']['output'];
};

export type Viewer = {
  __typename?: 'Viewer';
  keyId?: Maybe<Scalars['ID']['output']>;
  name?: Maybe<Scalars['String']['output']>;
  role: Role;
};

export type Visibility =
  | 'PRIVATE'
  | 'PUBLIC'
  | 'UNLISTED';



export type ResolverTypeWrapper<T> = Promise<T> | T;


export type ResolverWithResolve<TResult, TParent, TContext, TArgs> = {
  resolve: ResolverFn<TResult, TParent, TContext, TArgs>;
};
export type Resolver<TResult, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> = ResolverFn<TResult, TParent, TContext, TArgs> | ResolverWithResolve<TResult, TParent, TContext, TArgs>;

export type ResolverFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => Promise<TResult> | TResult;

export type SubscriptionSubscribeFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => AsyncIterable<TResult> | Promise<AsyncIterable<TResult>>;

export type SubscriptionResolveFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => TResult | Promise<TResult>;

export interface SubscriptionSubscriberObject<TResult, TKey extends string, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<{ [key in TKey]: TResult }, TParent, TContext, TArgs>;
  resolve?: SubscriptionResolveFn<TResult, { [key in TKey]: TResult }, TContext, TArgs>;
}

export interface SubscriptionResolverObject<TResult, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<any, TParent, TContext, TArgs>;
  resolve: SubscriptionResolveFn<TResult, any, TContext, TArgs>;
}

export type SubscriptionObject<TResult, TKey extends string, TParent, TContext, TArgs> =
  | SubscriptionSubscriberObject<TResult, TKey, TParent, TContext, TArgs>
  | SubscriptionResolverObject<TResult, TParent, TContext, TArgs>;

export type SubscriptionResolver<TResult, TKey extends string, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> =
  | ((...args: any[]) => SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>)
  | SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>;

export type TypeResolveFn<TTypes, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (
  parent: TParent,
  context: TContext,
  info: GraphQLResolveInfo
) => Maybe<TTypes> | Promise<Maybe<TTypes>>;

export type IsTypeOfResolverFn<T = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (obj: T, context: TContext, info: GraphQLResolveInfo) => boolean | Promise<boolean>;

export type NextResolverFn<T> = () => Promise<T>;

export type DirectiveResolverFn<TResult = Record<PropertyKey, never>, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> = (
  next: NextResolverFn<TResult>,
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => TResult | Promise<TResult>;



/** Mapping of union types */
export type ResolversUnionTypes<_RefType extends Record<string, unknown>> = {
  ChangeResult:
    | ( ChangeSuccessModel )
    | ( Conflict )
    | ( Invalid )
  ;
  ClaimResult:
    | ( ClaimSuccessModel )
    | ( Conflict )
    | ( Invalid )
  ;
  CodesResult:
    | ( CodesSuccessModel )
    | ( Conflict )
    | ( Invalid )
  ;
  CouponResult:
    | ( Conflict )
    | ( CouponSuccessModel )
    | ( Invalid )
  ;
  KeyResult:
    | ( Conflict )
    | ( Invalid )
    | ( KeySuccessModel )
  ;
};

/** Mapping of interface types */
export type ResolversInterfaceTypes<_RefType extends Record<string, unknown>> = {
  MutationError:
    | ( Conflict )
    | ( Invalid )
  ;
  Node:
    | ( ClaimModel )
    | ( CouponModel )
  ;
  Versioned:
    | ( ClaimModel )
    | ( CouponModel )
  ;
};

/** Mapping between all available schema types and the resolvers types */
export type ResolversTypes = {
  Boolean: ResolverTypeWrapper<Scalars['Boolean']['output']>;
  Budget: ResolverTypeWrapper<Budget>;
  BudgetInput: BudgetInput;
  ChangeResult: ResolverTypeWrapper<ResolversUnionTypes<ResolversTypes>['ChangeResult']>;
  ChangeSuccess: ResolverTypeWrapper<ChangeSuccessModel>;
  Claim: ResolverTypeWrapper<ClaimModel>;
  ClaimConnection: ResolverTypeWrapper<Page<ClaimModel>>;
  ClaimEdge: ResolverTypeWrapper<Omit<ClaimEdge, 'node'> & { node: ResolversTypes['Claim'] }>;
  ClaimRequest: ClaimRequest;
  ClaimResult: ResolverTypeWrapper<ResolversUnionTypes<ResolversTypes>['ClaimResult']>;
  ClaimStatus: ClaimStatus;
  ClaimSuccess: ResolverTypeWrapper<ClaimSuccessModel>;
  CodeCheck: ResolverTypeWrapper<CodeCheckModel>;
  CodePool: ResolverTypeWrapper<CodePool>;
  CodesResult: ResolverTypeWrapper<ResolversUnionTypes<ResolversTypes>['CodesResult']>;
  CodesSuccess: ResolverTypeWrapper<CodesSuccessModel>;
  ConflictError: ResolverTypeWrapper<Conflict>;
  Coupon: ResolverTypeWrapper<CouponModel>;
  CouponConnection: ResolverTypeWrapper<Page<CouponModel>>;
  CouponEdge: ResolverTypeWrapper<Omit<CouponEdge, 'node'> & { node: ResolversTypes['Coupon'] }>;
  CouponInput: CouponInput;
  CouponPatch: CouponPatch;
  CouponResult: ResolverTypeWrapper<ResolversUnionTypes<ResolversTypes>['CouponResult']>;
  CouponStatus: CouponStatus;
  CouponSuccess: ResolverTypeWrapper<CouponSuccessModel>;
  CouponUpdate: CouponUpdate;
  CurrencyTerms: ResolverTypeWrapper<CurrencyTerms>;
  CurrencyTermsInput: CurrencyTermsInput;
  CurrencyTotal: ResolverTypeWrapper<CurrencyTotal>;
  DateTime: ResolverTypeWrapper<Scalars['DateTime']['output']>;
  Discount: ResolverTypeWrapper<OwnedDiscount>;
  DiscountInput: DiscountInput;
  DiscountTarget: DiscountTarget;
  ErrorCode: ErrorCode;
  Event: ResolverTypeWrapper<FeedEvent>;
  EventConnection: ResolverTypeWrapper<Page<FeedEvent>>;
  EventEdge: ResolverTypeWrapper<Omit<EventEdge, 'node'> & { node: ResolversTypes['Event'] }>;
  Float: ResolverTypeWrapper<Scalars['Float']['output']>;
  ID: ResolverTypeWrapper<Scalars['ID']['output']>;
  InputError: ResolverTypeWrapper<Invalid>;
  InputProblem: ResolverTypeWrapper<InputProblem>;
  Int: ResolverTypeWrapper<Scalars['Int']['output']>;
  JSON: ResolverTypeWrapper<Scalars['JSON']['output']>;
  Key: ResolverTypeWrapper<StoredKey>;
  KeyResult: ResolverTypeWrapper<ResolversUnionTypes<ResolversTypes>['KeyResult']>;
  KeySuccess: ResolverTypeWrapper<KeySuccessModel>;
  LimitScope: LimitScope;
  MinorUnits: ResolverTypeWrapper<Scalars['MinorUnits']['output']>;
  Mutation: ResolverTypeWrapper<Record<PropertyKey, never>>;
  MutationError: ResolverTypeWrapper<ResolversInterfaceTypes<ResolversTypes>['MutationError']>;
  Node: ResolverTypeWrapper<ResolversInterfaceTypes<ResolversTypes>['Node']>;
  OrderInput: OrderInput;
  OrderLineInput: OrderLineInput;
  PageInfo: ResolverTypeWrapper<PageInfo>;
  Period: Period;
  PeriodLimit: ResolverTypeWrapper<PeriodLimit>;
  PeriodLimitInput: PeriodLimitInput;
  PoolCode: ResolverTypeWrapper<PoolCodeModel>;
  PoolCodeConnection: ResolverTypeWrapper<Page<PoolCodeModel>>;
  PoolCodeStatus: PoolCodeStatus;
  Query: ResolverTypeWrapper<Record<PropertyKey, never>>;
  Quote: ResolverTypeWrapper<QuoteModel>;
  Redemption: ResolverTypeWrapper<RedemptionModel>;
  Reservation: ResolverTypeWrapper<ReservationModel>;
  Role: Role;
  Stats: ResolverTypeWrapper<Stats>;
  StatsBucket: ResolverTypeWrapper<StatsBucket>;
  String: ResolverTypeWrapper<Scalars['String']['output']>;
  Subscription: ResolverTypeWrapper<Record<PropertyKey, never>>;
  VersionMatch: VersionMatch;
  Versioned: ResolverTypeWrapper<ResolversInterfaceTypes<ResolversTypes>['Versioned']>;
  Viewer: ResolverTypeWrapper<Viewer>;
  Visibility: Visibility;
};

/** Mapping between all available schema types and the resolvers parents */
export type ResolversParentTypes = {
  Boolean: Scalars['Boolean']['output'];
  Budget: Budget;
  BudgetInput: BudgetInput;
  ChangeResult: ResolversUnionTypes<ResolversParentTypes>['ChangeResult'];
  ChangeSuccess: ChangeSuccessModel;
  Claim: ClaimModel;
  ClaimConnection: Page<ClaimModel>;
  ClaimEdge: Omit<ClaimEdge, 'node'> & { node: ResolversParentTypes['Claim'] };
  ClaimRequest: ClaimRequest;
  ClaimResult: ResolversUnionTypes<ResolversParentTypes>['ClaimResult'];
  ClaimSuccess: ClaimSuccessModel;
  CodeCheck: CodeCheckModel;
  CodePool: CodePool;
  CodesResult: ResolversUnionTypes<ResolversParentTypes>['CodesResult'];
  CodesSuccess: CodesSuccessModel;
  ConflictError: Conflict;
  Coupon: CouponModel;
  CouponConnection: Page<CouponModel>;
  CouponEdge: Omit<CouponEdge, 'node'> & { node: ResolversParentTypes['Coupon'] };
  CouponInput: CouponInput;
  CouponPatch: CouponPatch;
  CouponResult: ResolversUnionTypes<ResolversParentTypes>['CouponResult'];
  CouponSuccess: CouponSuccessModel;
  CouponUpdate: CouponUpdate;
  CurrencyTerms: CurrencyTerms;
  CurrencyTermsInput: CurrencyTermsInput;
  CurrencyTotal: CurrencyTotal;
  DateTime: Scalars['DateTime']['output'];
  Discount: OwnedDiscount;
  DiscountInput: DiscountInput;
  Event: FeedEvent;
  EventConnection: Page<FeedEvent>;
  EventEdge: Omit<EventEdge, 'node'> & { node: ResolversParentTypes['Event'] };
  Float: Scalars['Float']['output'];
  ID: Scalars['ID']['output'];
  InputError: Invalid;
  InputProblem: InputProblem;
  Int: Scalars['Int']['output'];
  JSON: Scalars['JSON']['output'];
  Key: StoredKey;
  KeyResult: ResolversUnionTypes<ResolversParentTypes>['KeyResult'];
  KeySuccess: KeySuccessModel;
  MinorUnits: Scalars['MinorUnits']['output'];
  Mutation: Record<PropertyKey, never>;
  MutationError: ResolversInterfaceTypes<ResolversParentTypes>['MutationError'];
  Node: ResolversInterfaceTypes<ResolversParentTypes>['Node'];
  OrderInput: OrderInput;
  OrderLineInput: OrderLineInput;
  PageInfo: PageInfo;
  PeriodLimit: PeriodLimit;
  PeriodLimitInput: PeriodLimitInput;
  PoolCode: PoolCodeModel;
  PoolCodeConnection: Page<PoolCodeModel>;
  Query: Record<PropertyKey, never>;
  Quote: QuoteModel;
  Redemption: RedemptionModel;
  Reservation: ReservationModel;
  Stats: Stats;
  StatsBucket: StatsBucket;
  String: Scalars['String']['output'];
  Subscription: Record<PropertyKey, never>;
  Versioned: ResolversInterfaceTypes<ResolversParentTypes>['Versioned'];
  Viewer: Viewer;
};

export type BudgetResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Budget'] = ResolversParentTypes['Budget']> = {
  amount?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  currency?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  held?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  remaining?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  spent?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
};

export type ChangeResultResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ChangeResult'] = ResolversParentTypes['ChangeResult']> = {
  __resolveType: TypeResolveFn<'ChangeSuccess' | 'ConflictError' | 'InputError', ParentType, ContextType>;
};

export type ChangeSuccessResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ChangeSuccess'] = ResolversParentTypes['ChangeSuccess']> = {
  changed?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  hasMore?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type ClaimResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Claim'] = ResolversParentTypes['Claim']> = {
  claimedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  code?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  countsAsIssued?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  coupon?: Resolver<ResolversTypes['Coupon'], ParentType, ContextType>;
  discount?: Resolver<ResolversTypes['Discount'], ParentType, ContextType>;
  expiresAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  poolCode?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  redemption?: Resolver<Maybe<ResolversTypes['Redemption']>, ParentType, ContextType>;
  reservation?: Resolver<Maybe<ResolversTypes['Reservation']>, ParentType, ContextType>;
  status?: Resolver<ResolversTypes['ClaimStatus'], ParentType, ContextType>;
  userId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  version?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type ClaimConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ClaimConnection'] = ResolversParentTypes['ClaimConnection']> = {
  edges?: Resolver<Array<ResolversTypes['ClaimEdge']>, ParentType, ContextType>;
  nodes?: Resolver<Array<ResolversTypes['Claim']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type ClaimEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ClaimEdge'] = ResolversParentTypes['ClaimEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Claim'], ParentType, ContextType>;
};

export type ClaimResultResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ClaimResult'] = ResolversParentTypes['ClaimResult']> = {
  __resolveType: TypeResolveFn<'ClaimSuccess' | 'ConflictError' | 'InputError', ParentType, ContextType>;
};

export type ClaimSuccessResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ClaimSuccess'] = ResolversParentTypes['ClaimSuccess']> = {
  claim?: Resolver<ResolversTypes['Claim'], ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type CodeCheckResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CodeCheck'] = ResolversParentTypes['CodeCheck']> = {
  claim?: Resolver<Maybe<ResolversTypes['Claim']>, ParentType, ContextType>;
  coupon?: Resolver<Maybe<ResolversTypes['Coupon']>, ParentType, ContextType>;
  message?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  quote?: Resolver<Maybe<ResolversTypes['Quote']>, ParentType, ContextType>;
  reason?: Resolver<Maybe<ResolversTypes['ErrorCode']>, ParentType, ContextType>;
  retryAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  usable?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type CodePoolResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CodePool'] = ResolversParentTypes['CodePool']> = {
  total?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  unused?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type CodesResultResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CodesResult'] = ResolversParentTypes['CodesResult']> = {
  __resolveType: TypeResolveFn<'CodesSuccess' | 'ConflictError' | 'InputError', ParentType, ContextType>;
};

export type CodesSuccessResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CodesSuccess'] = ResolversParentTypes['CodesSuccess']> = {
  added?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  batchId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  existing?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  taken?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type ConflictErrorResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ConflictError'] = ResolversParentTypes['ConflictError']> = {
  changedFields?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
  code?: Resolver<ResolversTypes['ErrorCode'], ParentType, ContextType>;
  current?: Resolver<Maybe<ResolversTypes['Versioned']>, ParentType, ContextType>;
  currentVersion?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  retryAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  retryable?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type CouponResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Coupon'] = ResolversParentTypes['Coupon']> = {
  available?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  budgets?: Resolver<Maybe<Array<ResolversTypes['Budget']>>, ParentType, ContextType>;
  claimLifetimeSeconds?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  claims?: Resolver<ResolversTypes['ClaimConnection'], ParentType, ContextType, RequireFields<CouponClaimsArgs, 'first'>>;
  code?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  codes?: Resolver<ResolversTypes['PoolCodeConnection'], ParentType, ContextType, RequireFields<CouponCodesArgs, 'first'>>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  description?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  discount?: Resolver<ResolversTypes['Discount'], ParentType, ContextType>;
  endsAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  handsOutCodes?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  issued?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  metadata?: Resolver<Maybe<ResolversTypes['JSON']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  perUserLimit?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  periodLimits?: Resolver<Array<ResolversTypes['PeriodLimit']>, ParentType, ContextType>;
  pool?: Resolver<Maybe<ResolversTypes['CodePool']>, ParentType, ContextType>;
  quantity?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  redeemBy?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  redemptionsPaused?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  restockExpired?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  startsAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  stats?: Resolver<Maybe<ResolversTypes['Stats']>, ParentType, ContextType>;
  status?: Resolver<ResolversTypes['CouponStatus'], ParentType, ContextType>;
  stock?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  timeZone?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  timeline?: Resolver<Maybe<Array<ResolversTypes['StatsBucket']>>, ParentType, ContextType, RequireFields<CouponTimelineArgs, 'from' | 'step' | 'to'>>;
  updatedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  version?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  visibility?: Resolver<ResolversTypes['Visibility'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type CouponConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CouponConnection'] = ResolversParentTypes['CouponConnection']> = {
  edges?: Resolver<Array<ResolversTypes['CouponEdge']>, ParentType, ContextType>;
  nodes?: Resolver<Array<ResolversTypes['Coupon']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type CouponEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CouponEdge'] = ResolversParentTypes['CouponEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Coupon'], ParentType, ContextType>;
};

export type CouponResultResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CouponResult'] = ResolversParentTypes['CouponResult']> = {
  __resolveType: TypeResolveFn<'ConflictError' | 'CouponSuccess' | 'InputError', ParentType, ContextType>;
};

export type CouponSuccessResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CouponSuccess'] = ResolversParentTypes['CouponSuccess']> = {
  coupon?: Resolver<ResolversTypes['Coupon'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type CurrencyTermsResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CurrencyTerms'] = ResolversParentTypes['CurrencyTerms']> = {
  amountOff?: Resolver<Maybe<ResolversTypes['MinorUnits']>, ParentType, ContextType>;
  currency?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  maxAmountOff?: Resolver<Maybe<ResolversTypes['MinorUnits']>, ParentType, ContextType>;
  minSubtotal?: Resolver<Maybe<ResolversTypes['MinorUnits']>, ParentType, ContextType>;
};

export type CurrencyTotalResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CurrencyTotal'] = ResolversParentTypes['CurrencyTotal']> = {
  amountOff?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  currency?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  refunded?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  subtotal?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
};

export interface DateTimeScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['DateTime'], any> {
  name: 'DateTime';
}

export type DiscountResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Discount'] = ResolversParentTypes['Discount']> = {
  amountOff?: Resolver<Maybe<ResolversTypes['MinorUnits']>, ParentType, ContextType>;
  appliesTo?: Resolver<ResolversTypes['DiscountTarget'], ParentType, ContextType>;
  currency?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  excludedTags?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
  itemTags?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
  maxAmountOff?: Resolver<Maybe<ResolversTypes['MinorUnits']>, ParentType, ContextType>;
  minSubtotal?: Resolver<Maybe<ResolversTypes['MinorUnits']>, ParentType, ContextType>;
  otherCurrencies?: Resolver<Array<ResolversTypes['CurrencyTerms']>, ParentType, ContextType>;
  percentOff?: Resolver<Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  quote?: Resolver<ResolversTypes['Quote'], ParentType, ContextType, RequireFields<DiscountQuoteArgs, 'currency' | 'subtotal'>>;
};

export type EventResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Event'] = ResolversParentTypes['Event']> = {
  actor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  actorName?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  claimId?: Resolver<Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  couponId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  data?: Resolver<ResolversTypes['JSON'], ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  occurredAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type EventConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['EventConnection'] = ResolversParentTypes['EventConnection']> = {
  edges?: Resolver<Array<ResolversTypes['EventEdge']>, ParentType, ContextType>;
  nodes?: Resolver<Array<ResolversTypes['Event']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type EventEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['EventEdge'] = ResolversParentTypes['EventEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Event'], ParentType, ContextType>;
};

export type InputErrorResolvers<ContextType = Context, ParentType extends ResolversParentTypes['InputError'] = ResolversParentTypes['InputError']> = {
  code?: Resolver<ResolversTypes['ErrorCode'], ParentType, ContextType>;
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  problems?: Resolver<Array<ResolversTypes['InputProblem']>, ParentType, ContextType>;
  retryable?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type InputProblemResolvers<ContextType = Context, ParentType extends ResolversParentTypes['InputProblem'] = ResolversParentTypes['InputProblem']> = {
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  path?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
};

export interface JsonScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['JSON'], any> {
  name: 'JSON';
}

export type KeyResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Key'] = ResolversParentTypes['Key']> = {
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  revokedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  role?: Resolver<ResolversTypes['Role'], ParentType, ContextType>;
};

export type KeyResultResolvers<ContextType = Context, ParentType extends ResolversParentTypes['KeyResult'] = ResolversParentTypes['KeyResult']> = {
  __resolveType: TypeResolveFn<'ConflictError' | 'InputError' | 'KeySuccess', ParentType, ContextType>;
};

export type KeySuccessResolvers<ContextType = Context, ParentType extends ResolversParentTypes['KeySuccess'] = ResolversParentTypes['KeySuccess']> = {
  key?: Resolver<ResolversTypes['Key'], ParentType, ContextType>;
  secret?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export interface MinorUnitsScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['MinorUnits'], any> {
  name: 'MinorUnits';
}

export type MutationResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Mutation'] = ResolversParentTypes['Mutation']> = {
  addCodes?: Resolver<Maybe<ResolversTypes['CodesResult']>, ParentType, ContextType, RequireFields<MutationAddCodesArgs, 'codes' | 'couponId'>>;
  adjustRedemption?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationAdjustRedemptionArgs, 'id' | 'order'>>;
  archiveCoupon?: Resolver<Maybe<ResolversTypes['CouponResult']>, ParentType, ContextType, RequireFields<MutationArchiveCouponArgs, 'id'>>;
  cancelClaim?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationCancelClaimArgs, 'id'>>;
  claimCode?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationClaimCodeArgs, 'code'>>;
  claimCoupon?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationClaimCouponArgs, 'couponId' | 'match'>>;
  claimCoupons?: Resolver<Maybe<Array<ResolversTypes['ClaimResult']>>, ParentType, ContextType, RequireFields<MutationClaimCouponsArgs, 'atomic' | 'claims'>>;
  createCoupon?: Resolver<Maybe<ResolversTypes['CouponResult']>, ParentType, ContextType, RequireFields<MutationCreateCouponArgs, 'input'>>;
  createKey?: Resolver<Maybe<ResolversTypes['KeyResult']>, ParentType, ContextType, RequireFields<MutationCreateKeyArgs, 'name' | 'role'>>;
  eraseUser?: Resolver<Maybe<ResolversTypes['ChangeResult']>, ParentType, ContextType, RequireFields<MutationEraseUserArgs, 'userId'>>;
  extendClaims?: Resolver<Maybe<ResolversTypes['ChangeResult']>, ParentType, ContextType, RequireFields<MutationExtendClaimsArgs, 'expiresAt'>>;
  generateCodes?: Resolver<Maybe<ResolversTypes['CodesResult']>, ParentType, ContextType, RequireFields<MutationGenerateCodesArgs, 'count' | 'couponId' | 'pattern'>>;
  pauseCoupon?: Resolver<Maybe<ResolversTypes['CouponResult']>, ParentType, ContextType, RequireFields<MutationPauseCouponArgs, 'id' | 'redemptions'>>;
  redeemClaim?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationRedeemClaimArgs, 'id' | 'order'>>;
  redeemCode?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationRedeemCodeArgs, 'code' | 'match' | 'order' | 'userId'>>;
  releaseClaim?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationReleaseClaimArgs, 'id' | 'orderId'>>;
  reserveClaim?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationReserveClaimArgs, 'id' | 'order' | 'ttlSeconds'>>;
  reserveCode?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationReserveCodeArgs, 'code' | 'match' | 'order' | 'ttlSeconds' | 'userId'>>;
  resumeCoupon?: Resolver<Maybe<ResolversTypes['CouponResult']>, ParentType, ContextType, RequireFields<MutationResumeCouponArgs, 'id'>>;
  reverseRedemption?: Resolver<Maybe<ResolversTypes['ClaimResult']>, ParentType, ContextType, RequireFields<MutationReverseRedemptionArgs, 'id' | 'orderId' | 'restore'>>;
  revokeClaims?: Resolver<Maybe<ResolversTypes['ChangeResult']>, ParentType, ContextType, Partial<MutationRevokeClaimsArgs>>;
  revokeCodes?: Resolver<Maybe<ResolversTypes['ChangeResult']>, ParentType, ContextType, RequireFields<MutationRevokeCodesArgs, 'couponId'>>;
  revokeKey?: Resolver<Maybe<ResolversTypes['KeyResult']>, ParentType, ContextType, RequireFields<MutationRevokeKeyArgs, 'id'>>;
  updateCoupon?: Resolver<Maybe<ResolversTypes['CouponResult']>, ParentType, ContextType, RequireFields<MutationUpdateCouponArgs, 'id' | 'match' | 'patch'>>;
  updateCoupons?: Resolver<Maybe<Array<ResolversTypes['CouponResult']>>, ParentType, ContextType, RequireFields<MutationUpdateCouponsArgs, 'atomic' | 'updates'>>;
};

export type MutationErrorResolvers<ContextType = Context, ParentType extends ResolversParentTypes['MutationError'] = ResolversParentTypes['MutationError']> = {
  __resolveType: TypeResolveFn<'ConflictError' | 'InputError', ParentType, ContextType>;
};

export type NodeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Node'] = ResolversParentTypes['Node']> = {
  __resolveType: TypeResolveFn<'Claim' | 'Coupon', ParentType, ContextType>;
};

export type PageInfoResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PageInfo'] = ResolversParentTypes['PageInfo']> = {
  endCursor?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  hasNextPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  hasPreviousPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  startCursor?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type PeriodLimitResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PeriodLimit'] = ResolversParentTypes['PeriodLimit']> = {
  max?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  per?: Resolver<ResolversTypes['Period'], ParentType, ContextType>;
  resetsAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  scope?: Resolver<ResolversTypes['LimitScope'], ParentType, ContextType>;
};

export type PoolCodeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PoolCode'] = ResolversParentTypes['PoolCode']> = {
  batchId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  claim?: Resolver<Maybe<ResolversTypes['Claim']>, ParentType, ContextType>;
  code?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  status?: Resolver<ResolversTypes['PoolCodeStatus'], ParentType, ContextType>;
};

export type PoolCodeConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PoolCodeConnection'] = ResolversParentTypes['PoolCodeConnection']> = {
  nodes?: Resolver<Array<ResolversTypes['PoolCode']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type QueryResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Query'] = ResolversParentTypes['Query']> = {
  checkCode?: Resolver<ResolversTypes['CodeCheck'], ParentType, ContextType, RequireFields<QueryCheckCodeArgs, 'code'>>;
  claim?: Resolver<Maybe<ResolversTypes['Claim']>, ParentType, ContextType, RequireFields<QueryClaimArgs, 'id'>>;
  claimByCode?: Resolver<Maybe<ResolversTypes['Claim']>, ParentType, ContextType, RequireFields<QueryClaimByCodeArgs, 'code'>>;
  claims?: Resolver<ResolversTypes['ClaimConnection'], ParentType, ContextType, RequireFields<QueryClaimsArgs, 'first'>>;
  coupon?: Resolver<Maybe<ResolversTypes['Coupon']>, ParentType, ContextType, RequireFields<QueryCouponArgs, 'id'>>;
  couponByCode?: Resolver<Maybe<ResolversTypes['Coupon']>, ParentType, ContextType, RequireFields<QueryCouponByCodeArgs, 'code'>>;
  coupons?: Resolver<ResolversTypes['CouponConnection'], ParentType, ContextType, RequireFields<QueryCouponsArgs, 'first'>>;
  events?: Resolver<ResolversTypes['EventConnection'], ParentType, ContextType, RequireFields<QueryEventsArgs, 'first' | 'newestFirst'>>;
  keys?: Resolver<Array<ResolversTypes['Key']>, ParentType, ContextType>;
  node?: Resolver<Maybe<ResolversTypes['Node']>, ParentType, ContextType, RequireFields<QueryNodeArgs, 'id'>>;
  viewer?: Resolver<ResolversTypes['Viewer'], ParentType, ContextType>;
};

export type QuoteResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Quote'] = ResolversParentTypes['Quote']> = {
  amountOff?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  applies?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  reason?: Resolver<Maybe<ResolversTypes['ErrorCode']>, ParentType, ContextType>;
  total?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
};

export type RedemptionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Redemption'] = ResolversParentTypes['Redemption']> = {
  amountOff?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  currency?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  orderId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  redeemedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  shipping?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  subtotal?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
  total?: Resolver<ResolversTypes['MinorUnits'], ParentType, ContextType>;
};

export type ReservationResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Reservation'] = ResolversParentTypes['Reservation']> = {
  expiresAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  orderId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type StatsResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Stats'] = ResolversParentTypes['Stats']> = {
  amounts?: Resolver<Array<ResolversTypes['CurrencyTotal']>, ParentType, ContextType>;
  cancellations?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  claims?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  redemptions?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  reversals?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type StatsBucketResolvers<ContextType = Context, ParentType extends ResolversParentTypes['StatsBucket'] = ResolversParentTypes['StatsBucket']> = {
  start?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  stats?: Resolver<ResolversTypes['Stats'], ParentType, ContextType>;
};

export type SubscriptionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Subscription'] = ResolversParentTypes['Subscription']> = {
  couponUpdated?: SubscriptionResolver<ResolversTypes['Coupon'], "couponUpdated", ParentType, ContextType, RequireFields<SubscriptionCouponUpdatedArgs, 'id'>>;
};

export type VersionedResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Versioned'] = ResolversParentTypes['Versioned']> = {
  __resolveType: TypeResolveFn<'Claim' | 'Coupon', ParentType, ContextType>;
};

export type ViewerResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Viewer'] = ResolversParentTypes['Viewer']> = {
  keyId?: Resolver<Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  name?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  role?: Resolver<ResolversTypes['Role'], ParentType, ContextType>;
};

export type Resolvers<ContextType = Context> = {
  Budget?: BudgetResolvers<ContextType>;
  ChangeResult?: ChangeResultResolvers<ContextType>;
  ChangeSuccess?: ChangeSuccessResolvers<ContextType>;
  Claim?: ClaimResolvers<ContextType>;
  ClaimConnection?: ClaimConnectionResolvers<ContextType>;
  ClaimEdge?: ClaimEdgeResolvers<ContextType>;
  ClaimResult?: ClaimResultResolvers<ContextType>;
  ClaimSuccess?: ClaimSuccessResolvers<ContextType>;
  CodeCheck?: CodeCheckResolvers<ContextType>;
  CodePool?: CodePoolResolvers<ContextType>;
  CodesResult?: CodesResultResolvers<ContextType>;
  CodesSuccess?: CodesSuccessResolvers<ContextType>;
  ConflictError?: ConflictErrorResolvers<ContextType>;
  Coupon?: CouponResolvers<ContextType>;
  CouponConnection?: CouponConnectionResolvers<ContextType>;
  CouponEdge?: CouponEdgeResolvers<ContextType>;
  CouponResult?: CouponResultResolvers<ContextType>;
  CouponSuccess?: CouponSuccessResolvers<ContextType>;
  CurrencyTerms?: CurrencyTermsResolvers<ContextType>;
  CurrencyTotal?: CurrencyTotalResolvers<ContextType>;
  DateTime?: GraphQLScalarType;
  Discount?: DiscountResolvers<ContextType>;
  Event?: EventResolvers<ContextType>;
  EventConnection?: EventConnectionResolvers<ContextType>;
  EventEdge?: EventEdgeResolvers<ContextType>;
  InputError?: InputErrorResolvers<ContextType>;
  InputProblem?: InputProblemResolvers<ContextType>;
  JSON?: GraphQLScalarType;
  Key?: KeyResolvers<ContextType>;
  KeyResult?: KeyResultResolvers<ContextType>;
  KeySuccess?: KeySuccessResolvers<ContextType>;
  MinorUnits?: GraphQLScalarType;
  Mutation?: MutationResolvers<ContextType>;
  MutationError?: MutationErrorResolvers<ContextType>;
  Node?: NodeResolvers<ContextType>;
  PageInfo?: PageInfoResolvers<ContextType>;
  PeriodLimit?: PeriodLimitResolvers<ContextType>;
  PoolCode?: PoolCodeResolvers<ContextType>;
  PoolCodeConnection?: PoolCodeConnectionResolvers<ContextType>;
  Query?: QueryResolvers<ContextType>;
  Quote?: QuoteResolvers<ContextType>;
  Redemption?: RedemptionResolvers<ContextType>;
  Reservation?: ReservationResolvers<ContextType>;
  Stats?: StatsResolvers<ContextType>;
  StatsBucket?: StatsBucketResolvers<ContextType>;
  Subscription?: SubscriptionResolvers<ContextType>;
  Versioned?: VersionedResolvers<ContextType>;
  Viewer?: ViewerResolvers<ContextType>;
};

