import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  DateTime: { input: string; output: string; }
  JSON: { input: unknown; output: unknown; }
  MinorUnits: { input: number; output: number; }
};

export type BudgetInput = {
  amount: Scalars['MinorUnits']['input'];
  currency: Scalars['String']['input'];
};

export type ClaimRequest = {
  couponId: Scalars['ID']['input'];
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  match?: InputMaybe<VersionMatch>;
  userId?: InputMaybe<Scalars['String']['input']>;
};

export type ClaimStatus =
  | 'AVAILABLE'
  | 'CANCELLED'
  | 'EXPIRED'
  | 'REDEEMED'
  | 'RESERVED';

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

export type CouponStatus =
  | 'ACTIVE'
  | 'ARCHIVED'
  | 'ENDED'
  | 'PAUSED'
  | 'SCHEDULED'
  | 'SOLD_OUT';

export type CouponUpdate = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  match?: InputMaybe<VersionMatch>;
  patch: CouponPatch;
};

export type CurrencyTermsInput = {
  amountOff?: InputMaybe<Scalars['MinorUnits']['input']>;
  currency: Scalars['String']['input'];
  maxAmountOff?: InputMaybe<Scalars['MinorUnits']['input']>;
  minSubtotal?: InputMaybe<Scalars['MinorUnits']['input']>;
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

export type LimitScope =
  | 'COUPON'
  | 'USER';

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

export type Period =
  | 'DAY'
  | 'HOUR'
  | 'MINUTE'
  | 'MONTH'
  | 'WEEK';

export type PeriodLimitInput = {
  max: Scalars['Int']['input'];
  per: Period;
  scope?: InputMaybe<LimitScope>;
};

export type PoolCodeStatus =
  | 'REVOKED'
  | 'UNUSED'
  | 'USED';

export type Role =
  | 'ADMIN'
  | 'EDITOR'
  | 'READER'
  | 'SERVICE';

export type VersionMatch =
  | 'ANY'
  | 'COMPATIBLE'
  | 'EXACT';

export type Visibility =
  | 'PRIVATE'
  | 'PUBLIC'
  | 'UNLISTED';

type Refusal_ConflictError_Fragment = { code: ErrorCode, message: string };

type Refusal_InputError_Fragment = { code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> };

export type RefusalFragment =
  | Refusal_ConflictError_Fragment
  | Refusal_InputError_Fragment
;

type Change_ChangeSuccess_Fragment = { __typename: 'ChangeSuccess', changed: number, hasMore: boolean };

type Change_ConflictError_Fragment = { __typename: 'ConflictError', code: ErrorCode, message: string };

type Change_InputError_Fragment = { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> };

export type ChangeFragment =
  | Change_ChangeSuccess_Fragment
  | Change_ConflictError_Fragment
  | Change_InputError_Fragment
;

export type PagingFragment = { hasNextPage: boolean, endCursor: string | null };

export type ClaimRowFragment = { id: string, code: string, poolCode: string | null, userId: string, status: ClaimStatus, countsAsIssued: boolean, claimedAt: string, expiresAt: string | null, coupon: { id: string, name: string }, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> }, reservation: { orderId: string, expiresAt: string } | null, redemption: { orderId: string, amountOff: number, currency: string } | null };

export type ClaimsQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
  couponId?: InputMaybe<Scalars['ID']['input']>;
  userId?: InputMaybe<Scalars['String']['input']>;
  orderId?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<ClaimStatus>;
}>;


export type ClaimsQuery = { claims: { nodes: Array<{ id: string, code: string, poolCode: string | null, userId: string, status: ClaimStatus, countsAsIssued: boolean, claimedAt: string, expiresAt: string | null, coupon: { id: string, name: string }, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> }, reservation: { orderId: string, expiresAt: string } | null, redemption: { orderId: string, amountOff: number, currency: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type GiveMutationVariables = Exact<{
  couponId: Scalars['ID']['input'];
  userId: Scalars['String']['input'];
  idempotencyKey: Scalars['String']['input'];
}>;


export type GiveMutation = { result:
    | { __typename: 'ClaimSuccess', claim: { code: string } }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type GiveBackMutationVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type GiveBackMutation = { result:
    | { __typename: 'ClaimSuccess' }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type RevokeClaimsMutationVariables = Exact<{
  ids?: InputMaybe<Array<Scalars['ID']['input']> | Scalars['ID']['input']>;
  couponId?: InputMaybe<Scalars['ID']['input']>;
}>;


export type RevokeClaimsMutation = { result:
    | { __typename: 'ChangeSuccess', changed: number, hasMore: boolean }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type ExtendClaimsMutationVariables = Exact<{
  ids?: InputMaybe<Array<Scalars['ID']['input']> | Scalars['ID']['input']>;
  couponId?: InputMaybe<Scalars['ID']['input']>;
  expiresAt: Scalars['DateTime']['input'];
}>;


export type ExtendClaimsMutation = { result:
    | { __typename: 'ChangeSuccess', changed: number, hasMore: boolean }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

type Added_CodesSuccess_Fragment = { __typename: 'CodesSuccess', batchId: string, added: number, existing: number, taken: Array<string> };

type Added_ConflictError_Fragment = { __typename: 'ConflictError', code: ErrorCode, message: string };

type Added_InputError_Fragment = { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> };

export type AddedFragment =
  | Added_CodesSuccess_Fragment
  | Added_ConflictError_Fragment
  | Added_InputError_Fragment
;

export type CodesQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<PoolCodeStatus>;
}>;


export type CodesQuery = { coupon: { codes: { nodes: Array<{ code: string, status: PoolCodeStatus, batchId: string, claim: { userId: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type CodesToDownloadQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<PoolCodeStatus>;
  batchId?: InputMaybe<Scalars['ID']['input']>;
}>;


export type CodesToDownloadQuery = { coupon: { codes: { nodes: Array<{ code: string, status: PoolCodeStatus, batchId: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type GenerateCodesMutationVariables = Exact<{
  couponId: Scalars['ID']['input'];
  count: Scalars['Int']['input'];
  pattern: Scalars['String']['input'];
  batchId?: InputMaybe<Scalars['ID']['input']>;
  idempotencyKey: Scalars['String']['input'];
}>;


export type GenerateCodesMutation = { result:
    | { __typename: 'CodesSuccess', batchId: string, added: number, existing: number, taken: Array<string> }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type AddCodesMutationVariables = Exact<{
  couponId: Scalars['ID']['input'];
  codes: Array<Scalars['String']['input']> | Scalars['String']['input'];
  batchId?: InputMaybe<Scalars['ID']['input']>;
}>;


export type AddCodesMutation = { result:
    | { __typename: 'CodesSuccess', batchId: string, added: number, existing: number, taken: Array<string> }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type RevokeCodesMutationVariables = Exact<{
  couponId: Scalars['ID']['input'];
  codes?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  batchId?: InputMaybe<Scalars['ID']['input']>;
}>;


export type RevokeCodesMutation = { result:
    | { __typename: 'ChangeSuccess', changed: number, hasMore: boolean }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type TermsFragment = { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> };

export type CouponRowFragment = { id: string, name: string, code: string | null, status: CouponStatus, redemptionsPaused: boolean, quantity: number, issued: number, stock: number, endsAt: string | null, redeemBy: string | null, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> } };

export type CouponDetailsFragment = { version: number, description: string | null, visibility: Visibility, available: number, perUserLimit: number | null, timeZone: string, startsAt: string | null, claimLifetimeSeconds: number | null, restockExpired: boolean, handsOutCodes: boolean, metadata: unknown | null, createdAt: string, id: string, name: string, code: string | null, status: CouponStatus, redemptionsPaused: boolean, quantity: number, issued: number, stock: number, endsAt: string | null, redeemBy: string | null, periodLimits: Array<{ max: number, per: Period, scope: LimitScope, resetsAt: string }>, budgets: Array<{ amount: number, currency: string, spent: number, held: number, remaining: number }> | null, pool: { total: number, unused: number } | null, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> } };

export type TotalsFragment = { claims: number, cancellations: number, redemptions: number, reversals: number, amounts: Array<{ currency: string, subtotal: number, amountOff: number, refunded: number }> };

type StateChange_ConflictError_Fragment = { __typename: 'ConflictError', code: ErrorCode, message: string };

type StateChange_CouponSuccess_Fragment = { __typename: 'CouponSuccess' };

type StateChange_InputError_Fragment = { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> };

export type StateChangeFragment =
  | StateChange_ConflictError_Fragment
  | StateChange_CouponSuccess_Fragment
  | StateChange_InputError_Fragment
;

export type CouponsQueryVariables = Exact<{
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<CouponStatus>;
  search?: InputMaybe<Scalars['String']['input']>;
}>;


export type CouponsQuery = { coupons: { nodes: Array<{ id: string, name: string, code: string | null, status: CouponStatus, redemptionsPaused: boolean, quantity: number, issued: number, stock: number, endsAt: string | null, redeemBy: string | null, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type CouponQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type CouponQuery = { coupon: { version: number, description: string | null, visibility: Visibility, available: number, perUserLimit: number | null, timeZone: string, startsAt: string | null, claimLifetimeSeconds: number | null, restockExpired: boolean, handsOutCodes: boolean, metadata: unknown | null, createdAt: string, id: string, name: string, code: string | null, status: CouponStatus, redemptionsPaused: boolean, quantity: number, issued: number, stock: number, endsAt: string | null, redeemBy: string | null, periodLimits: Array<{ max: number, per: Period, scope: LimitScope, resetsAt: string }>, budgets: Array<{ amount: number, currency: string, spent: number, held: number, remaining: number }> | null, pool: { total: number, unused: number } | null, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> } } | null };

export type ActivityQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  from: Scalars['DateTime']['input'];
  to: Scalars['DateTime']['input'];
  step: Period;
  timeZone: Scalars['String']['input'];
}>;


export type ActivityQuery = { coupon: { stats: { claims: number, cancellations: number, redemptions: number, reversals: number, amounts: Array<{ currency: string, subtotal: number, amountOff: number, refunded: number }> } | null, timeline: Array<{ start: string, stats: { claims: number, cancellations: number, redemptions: number, reversals: number, amounts: Array<{ currency: string, subtotal: number, amountOff: number, refunded: number }> } }> | null } | null };

export type PauseMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  redemptions: Scalars['Boolean']['input'];
}>;


export type PauseMutation = { result:
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'CouponSuccess' }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type ResumeMutationVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ResumeMutation = { result:
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'CouponSuccess' }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type ArchiveMutationVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ArchiveMutation = { result:
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'CouponSuccess' }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type CreateCouponMutationVariables = Exact<{
  input: CouponInput;
  idempotencyKey: Scalars['String']['input'];
}>;


export type CreateCouponMutation = { result:
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'CouponSuccess', coupon: { id: string } }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type UpdateCouponMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  expectedVersion: Scalars['Int']['input'];
  patch: CouponPatch;
}>;


export type UpdateCouponMutation = { result:
    | { __typename: 'ConflictError', code: ErrorCode, message: string, current:
        | { __typename: 'Claim' }
        | { __typename: 'Coupon', version: number, description: string | null, visibility: Visibility, available: number, perUserLimit: number | null, timeZone: string, startsAt: string | null, claimLifetimeSeconds: number | null, restockExpired: boolean, handsOutCodes: boolean, metadata: unknown | null, createdAt: string, id: string, name: string, code: string | null, status: CouponStatus, redemptionsPaused: boolean, quantity: number, issued: number, stock: number, endsAt: string | null, redeemBy: string | null, periodLimits: Array<{ max: number, per: Period, scope: LimitScope, resetsAt: string }>, budgets: Array<{ amount: number, currency: string, spent: number, held: number, remaining: number }> | null, pool: { total: number, unused: number } | null, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> } }
       | null }
    | { __typename: 'CouponSuccess' }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export type EventRowFragment = { id: string, type: string, actor: string, actorName: string | null, occurredAt: string, data: unknown };

export type HistoryQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
  couponId?: InputMaybe<Scalars['ID']['input']>;
  claimId?: InputMaybe<Scalars['ID']['input']>;
  types?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type HistoryQuery = { events: { nodes: Array<{ id: string, type: string, actor: string, actorName: string | null, occurredAt: string, data: unknown }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type KeysQueryVariables = Exact<{ [key: string]: never; }>;


export type KeysQuery = { keys: Array<{ id: string, name: string, role: Role, createdAt: string, revokedAt: string | null }> };

export type CreateKeyMutationVariables = Exact<{
  name: Scalars['String']['input'];
  role: Role;
}>;


export type CreateKeyMutation = { result:
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
    | { __typename: 'KeySuccess', secret: string | null }
   | null };

export type RevokeKeyMutationVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type RevokeKeyMutation = { result:
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
    | { __typename: 'KeySuccess' }
   | null };

export type ViewerQueryVariables = Exact<{ [key: string]: never; }>;


export type ViewerQuery = { viewer: { role: Role, name: string | null, keyId: string | null }, coupons: { nodes: Array<{ id: string }> } };

export type LookUpQueryVariables = Exact<{
  text: Scalars['String']['input'];
  id: Scalars['ID']['input'];
}>;


export type LookUpQuery = { ofUser: { nodes: Array<{ id: string }> }, ofOrder: { nodes: Array<{ id: string }> }, claim: { id: string, code: string, poolCode: string | null, userId: string, status: ClaimStatus, countsAsIssued: boolean, claimedAt: string, expiresAt: string | null, coupon: { id: string, name: string }, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> }, reservation: { orderId: string, expiresAt: string } | null, redemption: { orderId: string, amountOff: number, currency: string } | null } | null, claimByCode: { id: string, code: string, poolCode: string | null, userId: string, status: ClaimStatus, countsAsIssued: boolean, claimedAt: string, expiresAt: string | null, coupon: { id: string, name: string }, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> }, reservation: { orderId: string, expiresAt: string } | null, redemption: { orderId: string, amountOff: number, currency: string } | null } | null, checkCode: { reason: ErrorCode | null } };

export type CheckCodeQueryVariables = Exact<{
  code: Scalars['String']['input'];
  userId?: InputMaybe<Scalars['String']['input']>;
  order?: InputMaybe<OrderInput>;
}>;


export type CheckCodeQuery = { checkCode: { usable: boolean, reason: ErrorCode | null, message: string | null, retryAt: string | null, coupon: { startsAt: string | null, id: string, name: string, code: string | null, status: CouponStatus, redemptionsPaused: boolean, quantity: number, issued: number, stock: number, endsAt: string | null, redeemBy: string | null, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> } } | null, claim: { id: string, code: string, poolCode: string | null, userId: string, status: ClaimStatus, countsAsIssued: boolean, claimedAt: string, expiresAt: string | null, coupon: { id: string, name: string }, discount: { percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string>, otherCurrencies: Array<{ currency: string, amountOff: number | null, maxAmountOff: number | null, minSubtotal: number | null }> }, reservation: { orderId: string, expiresAt: string } | null, redemption: { orderId: string, amountOff: number, currency: string } | null } | null, quote: { amountOff: number } | null } };

export type EraseUserMutationVariables = Exact<{
  userId: Scalars['String']['input'];
}>;


export type EraseUserMutation = { result:
    | { __typename: 'ChangeSuccess', changed: number, hasMore: boolean }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string, problems: Array<{ path: Array<string>, message: string }> }
   | null };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const RefusalFragmentDoc = new TypedDocumentString(`
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
    `, {"fragmentName":"Refusal"}) as unknown as TypedDocumentString<RefusalFragment, unknown>;
export const ChangeFragmentDoc = new TypedDocumentString(`
    fragment Change on ChangeResult {
  __typename
  ... on ChangeSuccess {
    changed
    hasMore
  }
  ...Refusal
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}`, {"fragmentName":"Change"}) as unknown as TypedDocumentString<ChangeFragment, unknown>;
export const PagingFragmentDoc = new TypedDocumentString(`
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"Paging"}) as unknown as TypedDocumentString<PagingFragment, unknown>;
export const TermsFragmentDoc = new TypedDocumentString(`
    fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}
    `, {"fragmentName":"Terms"}) as unknown as TypedDocumentString<TermsFragment, unknown>;
export const ClaimRowFragmentDoc = new TypedDocumentString(`
    fragment ClaimRow on Claim {
  id
  code
  poolCode
  userId
  status
  countsAsIssued
  claimedAt
  expiresAt
  coupon {
    id
    name
  }
  discount {
    ...Terms
  }
  reservation {
    orderId
    expiresAt
  }
  redemption {
    orderId
    amountOff
    currency
  }
}
    fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}`, {"fragmentName":"ClaimRow"}) as unknown as TypedDocumentString<ClaimRowFragment, unknown>;
export const AddedFragmentDoc = new TypedDocumentString(`
    fragment Added on CodesResult {
  __typename
  ... on CodesSuccess {
    batchId
    added
    existing
    taken
  }
  ...Refusal
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}`, {"fragmentName":"Added"}) as unknown as TypedDocumentString<AddedFragment, unknown>;
export const CouponRowFragmentDoc = new TypedDocumentString(`
    fragment CouponRow on Coupon {
  id
  name
  code
  status
  redemptionsPaused
  quantity
  issued
  stock
  endsAt
  redeemBy
  discount {
    ...Terms
  }
}
    fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}`, {"fragmentName":"CouponRow"}) as unknown as TypedDocumentString<CouponRowFragment, unknown>;
export const CouponDetailsFragmentDoc = new TypedDocumentString(`
    fragment CouponDetails on Coupon {
  ...CouponRow
  version
  description
  visibility
  available
  perUserLimit
  timeZone
  startsAt
  claimLifetimeSeconds
  restockExpired
  handsOutCodes
  metadata
  createdAt
  periodLimits {
    max
    per
    scope
    resetsAt
  }
  budgets {
    amount
    currency
    spent
    held
    remaining
  }
  pool {
    total
    unused
  }
}
    fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}
fragment CouponRow on Coupon {
  id
  name
  code
  status
  redemptionsPaused
  quantity
  issued
  stock
  endsAt
  redeemBy
  discount {
    ...Terms
  }
}`, {"fragmentName":"CouponDetails"}) as unknown as TypedDocumentString<CouponDetailsFragment, unknown>;
export const TotalsFragmentDoc = new TypedDocumentString(`
    fragment Totals on Stats {
  claims
  cancellations
  redemptions
  reversals
  amounts {
    currency
    subtotal
    amountOff
    refunded
  }
}
    `, {"fragmentName":"Totals"}) as unknown as TypedDocumentString<TotalsFragment, unknown>;
export const StateChangeFragmentDoc = new TypedDocumentString(`
    fragment StateChange on CouponResult {
  __typename
  ...Refusal
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}`, {"fragmentName":"StateChange"}) as unknown as TypedDocumentString<StateChangeFragment, unknown>;
export const EventRowFragmentDoc = new TypedDocumentString(`
    fragment EventRow on Event {
  id
  type
  actor
  actorName
  occurredAt
  data
}
    `, {"fragmentName":"EventRow"}) as unknown as TypedDocumentString<EventRowFragment, unknown>;
export const ClaimsDocument = new TypedDocumentString(`
    query Claims($after: String, $couponId: ID, $userId: String, $orderId: String, $status: ClaimStatus) {
  claims(
    first: 25
    after: $after
    couponId: $couponId
    userId: $userId
    orderId: $orderId
    status: $status
  ) {
    nodes {
      ...ClaimRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ClaimRow on Claim {
  id
  code
  poolCode
  userId
  status
  countsAsIssued
  claimedAt
  expiresAt
  coupon {
    id
    name
  }
  discount {
    ...Terms
  }
  reservation {
    orderId
    expiresAt
  }
  redemption {
    orderId
    amountOff
    currency
  }
}
fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}`) as unknown as TypedDocumentString<ClaimsQuery, ClaimsQueryVariables>;
export const GiveDocument = new TypedDocumentString(`
    mutation Give($couponId: ID!, $userId: String!, $idempotencyKey: String!) {
  result: claimCoupon(
    couponId: $couponId
    userId: $userId
    idempotencyKey: $idempotencyKey
  ) {
    __typename
    ... on ClaimSuccess {
      claim {
        code
      }
    }
    ...Refusal
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}`) as unknown as TypedDocumentString<GiveMutation, GiveMutationVariables>;
export const GiveBackDocument = new TypedDocumentString(`
    mutation GiveBack($id: ID!) {
  result: cancelClaim(id: $id) {
    __typename
    ...Refusal
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}`) as unknown as TypedDocumentString<GiveBackMutation, GiveBackMutationVariables>;
export const RevokeClaimsDocument = new TypedDocumentString(`
    mutation RevokeClaims($ids: [ID!], $couponId: ID) {
  result: revokeClaims(ids: $ids, couponId: $couponId) {
    ...Change
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment Change on ChangeResult {
  __typename
  ... on ChangeSuccess {
    changed
    hasMore
  }
  ...Refusal
}`) as unknown as TypedDocumentString<RevokeClaimsMutation, RevokeClaimsMutationVariables>;
export const ExtendClaimsDocument = new TypedDocumentString(`
    mutation ExtendClaims($ids: [ID!], $couponId: ID, $expiresAt: DateTime!) {
  result: extendClaims(ids: $ids, couponId: $couponId, expiresAt: $expiresAt) {
    ...Change
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment Change on ChangeResult {
  __typename
  ... on ChangeSuccess {
    changed
    hasMore
  }
  ...Refusal
}`) as unknown as TypedDocumentString<ExtendClaimsMutation, ExtendClaimsMutationVariables>;
export const CodesDocument = new TypedDocumentString(`
    query Codes($id: ID!, $after: String, $status: PoolCodeStatus) {
  coupon(id: $id) {
    codes(first: 25, after: $after, status: $status) {
      nodes {
        code
        status
        batchId
        claim {
          userId
        }
      }
      pageInfo {
        ...Paging
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<CodesQuery, CodesQueryVariables>;
export const CodesToDownloadDocument = new TypedDocumentString(`
    query CodesToDownload($id: ID!, $after: String, $status: PoolCodeStatus, $batchId: ID) {
  coupon(id: $id) {
    codes(first: 1000, after: $after, status: $status, batchId: $batchId) {
      nodes {
        code
        status
        batchId
      }
      pageInfo {
        ...Paging
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<CodesToDownloadQuery, CodesToDownloadQueryVariables>;
export const GenerateCodesDocument = new TypedDocumentString(`
    mutation GenerateCodes($couponId: ID!, $count: Int!, $pattern: String!, $batchId: ID, $idempotencyKey: String!) {
  result: generateCodes(
    couponId: $couponId
    count: $count
    pattern: $pattern
    batchId: $batchId
    idempotencyKey: $idempotencyKey
  ) {
    ...Added
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment Added on CodesResult {
  __typename
  ... on CodesSuccess {
    batchId
    added
    existing
    taken
  }
  ...Refusal
}`) as unknown as TypedDocumentString<GenerateCodesMutation, GenerateCodesMutationVariables>;
export const AddCodesDocument = new TypedDocumentString(`
    mutation AddCodes($couponId: ID!, $codes: [String!]!, $batchId: ID) {
  result: addCodes(couponId: $couponId, codes: $codes, batchId: $batchId) {
    ...Added
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment Added on CodesResult {
  __typename
  ... on CodesSuccess {
    batchId
    added
    existing
    taken
  }
  ...Refusal
}`) as unknown as TypedDocumentString<AddCodesMutation, AddCodesMutationVariables>;
export const RevokeCodesDocument = new TypedDocumentString(`
    mutation RevokeCodes($couponId: ID!, $codes: [String!], $batchId: ID) {
  result: revokeCodes(couponId: $couponId, codes: $codes, batchId: $batchId) {
    ...Change
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment Change on ChangeResult {
  __typename
  ... on ChangeSuccess {
    changed
    hasMore
  }
  ...Refusal
}`) as unknown as TypedDocumentString<RevokeCodesMutation, RevokeCodesMutationVariables>;
export const CouponsDocument = new TypedDocumentString(`
    query Coupons($first: Int!, $after: String, $status: CouponStatus, $search: String) {
  coupons(first: $first, after: $after, status: $status, search: $search) {
    nodes {
      ...CouponRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}
fragment CouponRow on Coupon {
  id
  name
  code
  status
  redemptionsPaused
  quantity
  issued
  stock
  endsAt
  redeemBy
  discount {
    ...Terms
  }
}`) as unknown as TypedDocumentString<CouponsQuery, CouponsQueryVariables>;
export const CouponDocument = new TypedDocumentString(`
    query Coupon($id: ID!) {
  coupon(id: $id) {
    ...CouponDetails
  }
}
    fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}
fragment CouponRow on Coupon {
  id
  name
  code
  status
  redemptionsPaused
  quantity
  issued
  stock
  endsAt
  redeemBy
  discount {
    ...Terms
  }
}
fragment CouponDetails on Coupon {
  ...CouponRow
  version
  description
  visibility
  available
  perUserLimit
  timeZone
  startsAt
  claimLifetimeSeconds
  restockExpired
  handsOutCodes
  metadata
  createdAt
  periodLimits {
    max
    per
    scope
    resetsAt
  }
  budgets {
    amount
    currency
    spent
    held
    remaining
  }
  pool {
    total
    unused
  }
}`) as unknown as TypedDocumentString<CouponQuery, CouponQueryVariables>;
export const ActivityDocument = new TypedDocumentString(`
    query Activity($id: ID!, $from: DateTime!, $to: DateTime!, $step: Period!, $timeZone: String!) {
  coupon(id: $id) {
    stats {
      ...Totals
    }
    timeline(from: $from, to: $to, step: $step, timeZone: $timeZone) {
      start
      stats {
        ...Totals
      }
    }
  }
}
    fragment Totals on Stats {
  claims
  cancellations
  redemptions
  reversals
  amounts {
    currency
    subtotal
    amountOff
    refunded
  }
}`) as unknown as TypedDocumentString<ActivityQuery, ActivityQueryVariables>;
export const PauseDocument = new TypedDocumentString(`
    mutation Pause($id: ID!, $redemptions: Boolean!) {
  result: pauseCoupon(id: $id, redemptions: $redemptions) {
    ...StateChange
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment StateChange on CouponResult {
  __typename
  ...Refusal
}`) as unknown as TypedDocumentString<PauseMutation, PauseMutationVariables>;
export const ResumeDocument = new TypedDocumentString(`
    mutation Resume($id: ID!) {
  result: resumeCoupon(id: $id) {
    ...StateChange
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment StateChange on CouponResult {
  __typename
  ...Refusal
}`) as unknown as TypedDocumentString<ResumeMutation, ResumeMutationVariables>;
export const ArchiveDocument = new TypedDocumentString(`
    mutation Archive($id: ID!) {
  result: archiveCoupon(id: $id) {
    ...StateChange
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment StateChange on CouponResult {
  __typename
  ...Refusal
}`) as unknown as TypedDocumentString<ArchiveMutation, ArchiveMutationVariables>;
export const CreateCouponDocument = new TypedDocumentString(`
    mutation CreateCoupon($input: CouponInput!, $idempotencyKey: String!) {
  result: createCoupon(input: $input, idempotencyKey: $idempotencyKey) {
    __typename
    ... on CouponSuccess {
      coupon {
        id
      }
    }
    ...Refusal
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}`) as unknown as TypedDocumentString<CreateCouponMutation, CreateCouponMutationVariables>;
export const UpdateCouponDocument = new TypedDocumentString(`
    mutation UpdateCoupon($id: ID!, $expectedVersion: Int!, $patch: CouponPatch!) {
  result: updateCoupon(
    id: $id
    expectedVersion: $expectedVersion
    match: COMPATIBLE
    patch: $patch
  ) {
    __typename
    ...Refusal
    ... on ConflictError {
      current {
        __typename
        ...CouponDetails
      }
    }
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}
fragment CouponRow on Coupon {
  id
  name
  code
  status
  redemptionsPaused
  quantity
  issued
  stock
  endsAt
  redeemBy
  discount {
    ...Terms
  }
}
fragment CouponDetails on Coupon {
  ...CouponRow
  version
  description
  visibility
  available
  perUserLimit
  timeZone
  startsAt
  claimLifetimeSeconds
  restockExpired
  handsOutCodes
  metadata
  createdAt
  periodLimits {
    max
    per
    scope
    resetsAt
  }
  budgets {
    amount
    currency
    spent
    held
    remaining
  }
  pool {
    total
    unused
  }
}`) as unknown as TypedDocumentString<UpdateCouponMutation, UpdateCouponMutationVariables>;
export const HistoryDocument = new TypedDocumentString(`
    query History($after: String, $couponId: ID, $claimId: ID, $types: [String!]) {
  events(
    first: 25
    after: $after
    couponId: $couponId
    claimId: $claimId
    types: $types
    newestFirst: true
  ) {
    nodes {
      ...EventRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment EventRow on Event {
  id
  type
  actor
  actorName
  occurredAt
  data
}`) as unknown as TypedDocumentString<HistoryQuery, HistoryQueryVariables>;
export const KeysDocument = new TypedDocumentString(`
    query Keys {
  keys {
    id
    name
    role
    createdAt
    revokedAt
  }
}
    `) as unknown as TypedDocumentString<KeysQuery, KeysQueryVariables>;
export const CreateKeyDocument = new TypedDocumentString(`
    mutation CreateKey($name: String!, $role: Role!) {
  result: createKey(name: $name, role: $role) {
    __typename
    ... on KeySuccess {
      secret
    }
    ...Refusal
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}`) as unknown as TypedDocumentString<CreateKeyMutation, CreateKeyMutationVariables>;
export const RevokeKeyDocument = new TypedDocumentString(`
    mutation RevokeKey($id: ID!) {
  result: revokeKey(id: $id) {
    __typename
    ...Refusal
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}`) as unknown as TypedDocumentString<RevokeKeyMutation, RevokeKeyMutationVariables>;
export const ViewerDocument = new TypedDocumentString(`
    query Viewer {
  viewer {
    role
    name
    keyId
  }
  coupons(first: 1) {
    nodes {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<ViewerQuery, ViewerQueryVariables>;
export const LookUpDocument = new TypedDocumentString(`
    query LookUp($text: String!, $id: ID!) {
  ofUser: claims(userId: $text, first: 1) {
    nodes {
      id
    }
  }
  ofOrder: claims(orderId: $text, first: 1) {
    nodes {
      id
    }
  }
  claim(id: $id) {
    ...ClaimRow
  }
  claimByCode(code: $text) {
    ...ClaimRow
  }
  checkCode(code: $text) {
    reason
  }
}
    fragment ClaimRow on Claim {
  id
  code
  poolCode
  userId
  status
  countsAsIssued
  claimedAt
  expiresAt
  coupon {
    id
    name
  }
  discount {
    ...Terms
  }
  reservation {
    orderId
    expiresAt
  }
  redemption {
    orderId
    amountOff
    currency
  }
}
fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}`) as unknown as TypedDocumentString<LookUpQuery, LookUpQueryVariables>;
export const CheckCodeDocument = new TypedDocumentString(`
    query CheckCode($code: String!, $userId: String, $order: OrderInput) {
  checkCode(code: $code, userId: $userId, order: $order) {
    usable
    reason
    message
    retryAt
    coupon {
      ...CouponRow
      startsAt
    }
    claim {
      ...ClaimRow
    }
    quote {
      amountOff
    }
  }
}
    fragment ClaimRow on Claim {
  id
  code
  poolCode
  userId
  status
  countsAsIssued
  claimedAt
  expiresAt
  coupon {
    id
    name
  }
  discount {
    ...Terms
  }
  reservation {
    orderId
    expiresAt
  }
  redemption {
    orderId
    amountOff
    currency
  }
}
fragment Terms on Discount {
  percentOff
  amountOff
  currency
  maxAmountOff
  minSubtotal
  otherCurrencies {
    currency
    amountOff
    maxAmountOff
    minSubtotal
  }
  appliesTo
  itemTags
  excludedTags
}
fragment CouponRow on Coupon {
  id
  name
  code
  status
  redemptionsPaused
  quantity
  issued
  stock
  endsAt
  redeemBy
  discount {
    ...Terms
  }
}`) as unknown as TypedDocumentString<CheckCodeQuery, CheckCodeQueryVariables>;
export const EraseUserDocument = new TypedDocumentString(`
    mutation EraseUser($userId: String!) {
  result: eraseUser(userId: $userId) {
    ...Change
  }
}
    fragment Refusal on MutationError {
  code
  message
  ... on InputError {
    problems {
      path
      message
    }
  }
}
fragment Change on ChangeResult {
  __typename
  ... on ChangeSuccess {
    changed
    hasMore
  }
  ...Refusal
}`) as unknown as TypedDocumentString<EraseUserMutation, EraseUserMutationVariables>;