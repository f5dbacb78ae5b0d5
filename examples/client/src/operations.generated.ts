import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';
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

export type TermsFragment = { __typename: 'Discount', percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string> };

export type OfferFragment = { __typename: 'Coupon', id: string, version: number, createdAt: string, name: string, description: string | null, status: CouponStatus, quantity: number, stock: number, discount: { __typename: 'Discount', percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string> } };

export type OffersQueryVariables = Exact<{ [key: string]: never; }>;


export type OffersQuery = { active: { __typename: 'CouponConnection', nodes: Array<{ __typename: 'Coupon', id: string, version: number, createdAt: string, name: string, description: string | null, status: CouponStatus, quantity: number, stock: number, discount: { __typename: 'Discount', percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string> } }>, pageInfo: { __typename: 'PageInfo', hasNextPage: boolean } }, soldOut: { __typename: 'CouponConnection', nodes: Array<{ __typename: 'Coupon', id: string, version: number, createdAt: string, name: string, description: string | null, status: CouponStatus, quantity: number, stock: number, discount: { __typename: 'Discount', percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string> } }> }, paused: { __typename: 'CouponConnection', nodes: Array<{ __typename: 'Coupon', id: string, version: number, createdAt: string, name: string, description: string | null, status: CouponStatus, quantity: number, stock: number, discount: { __typename: 'Discount', percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string> } }> }, scheduled: { __typename: 'CouponConnection', nodes: Array<{ __typename: 'Coupon', id: string, version: number, createdAt: string, name: string, description: string | null, status: CouponStatus, quantity: number, stock: number, discount: { __typename: 'Discount', percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string> } }> } };

export type WatchOfferSubscriptionVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type WatchOfferSubscription = { couponUpdated: { __typename: 'Coupon', id: string, version: number, createdAt: string, name: string, description: string | null, status: CouponStatus, quantity: number, stock: number, discount: { __typename: 'Discount', percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string> } } };

export type ClaimOfferMutationVariables = Exact<{
  couponId: Scalars['ID']['input'];
  seenVersion: Scalars['Int']['input'];
  idempotencyKey: Scalars['String']['input'];
}>;


export type ClaimOfferMutation = { claimCoupon:
    | { __typename: 'ClaimSuccess', claim: { __typename: 'Claim', id: string } }
    | { __typename: 'ConflictError', code: ErrorCode, message: string }
    | { __typename: 'InputError', code: ErrorCode, message: string }
   | null };

export type WalletQueryVariables = Exact<{ [key: string]: never; }>;


export type WalletQuery = { claims: { __typename: 'ClaimConnection', nodes: Array<{ __typename: 'Claim', id: string, code: string, poolCode: string | null, status: ClaimStatus, expiresAt: string | null, discount: { __typename: 'Discount', percentOff: number | null, amountOff: number | null, currency: string | null, maxAmountOff: number | null, minSubtotal: number | null, appliesTo: DiscountTarget, itemTags: Array<string>, excludedTags: Array<string> }, coupon: { __typename: 'Coupon', id: string, name: string } }>, pageInfo: { __typename: 'PageInfo', hasNextPage: boolean } } };

export const TermsFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Terms"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Discount"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"percentOff"}},{"kind":"Field","name":{"kind":"Name","value":"amountOff"}},{"kind":"Field","name":{"kind":"Name","value":"currency"}},{"kind":"Field","name":{"kind":"Name","value":"maxAmountOff"}},{"kind":"Field","name":{"kind":"Name","value":"minSubtotal"}},{"kind":"Field","name":{"kind":"Name","value":"appliesTo"}},{"kind":"Field","name":{"kind":"Name","value":"itemTags"}},{"kind":"Field","name":{"kind":"Name","value":"excludedTags"}}]}}]} as unknown as DocumentNode<TermsFragment, unknown>;
export const OfferFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Offer"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Coupon"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"createdAt"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"description"}},{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"quantity"}},{"kind":"Field","name":{"kind":"Name","value":"stock"}},{"kind":"Field","name":{"kind":"Name","value":"discount"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Terms"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Terms"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Discount"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"percentOff"}},{"kind":"Field","name":{"kind":"Name","value":"amountOff"}},{"kind":"Field","name":{"kind":"Name","value":"currency"}},{"kind":"Field","name":{"kind":"Name","value":"maxAmountOff"}},{"kind":"Field","name":{"kind":"Name","value":"minSubtotal"}},{"kind":"Field","name":{"kind":"Name","value":"appliesTo"}},{"kind":"Field","name":{"kind":"Name","value":"itemTags"}},{"kind":"Field","name":{"kind":"Name","value":"excludedTags"}}]}}]} as unknown as DocumentNode<OfferFragment, unknown>;
export const OffersDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"Offers"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","alias":{"kind":"Name","value":"active"},"name":{"kind":"Name","value":"coupons"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"status"},"value":{"kind":"EnumValue","value":"ACTIVE"}},{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"IntValue","value":"1000"}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Offer"}}]}},{"kind":"Field","name":{"kind":"Name","value":"pageInfo"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"hasNextPage"}}]}}]}},{"kind":"Field","alias":{"kind":"Name","value":"soldOut"},"name":{"kind":"Name","value":"coupons"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"status"},"value":{"kind":"EnumValue","value":"SOLD_OUT"}},{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"IntValue","value":"20"}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Offer"}}]}}]}},{"kind":"Field","alias":{"kind":"Name","value":"paused"},"name":{"kind":"Name","value":"coupons"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"status"},"value":{"kind":"EnumValue","value":"PAUSED"}},{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"IntValue","value":"20"}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Offer"}}]}}]}},{"kind":"Field","alias":{"kind":"Name","value":"scheduled"},"name":{"kind":"Name","value":"coupons"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"status"},"value":{"kind":"EnumValue","value":"SCHEDULED"}},{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"IntValue","value":"20"}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Offer"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Terms"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Discount"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"percentOff"}},{"kind":"Field","name":{"kind":"Name","value":"amountOff"}},{"kind":"Field","name":{"kind":"Name","value":"currency"}},{"kind":"Field","name":{"kind":"Name","value":"maxAmountOff"}},{"kind":"Field","name":{"kind":"Name","value":"minSubtotal"}},{"kind":"Field","name":{"kind":"Name","value":"appliesTo"}},{"kind":"Field","name":{"kind":"Name","value":"itemTags"}},{"kind":"Field","name":{"kind":"Name","value":"excludedTags"}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Offer"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Coupon"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"createdAt"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"description"}},{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"quantity"}},{"kind":"Field","name":{"kind":"Name","value":"stock"}},{"kind":"Field","name":{"kind":"Name","value":"discount"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Terms"}}]}}]}}]} as unknown as DocumentNode<OffersQuery, OffersQueryVariables>;
export const WatchOfferDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"WatchOffer"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"id"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ID"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"couponUpdated"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"id"},"value":{"kind":"Variable","name":{"kind":"Name","value":"id"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Offer"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Terms"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Discount"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"percentOff"}},{"kind":"Field","name":{"kind":"Name","value":"amountOff"}},{"kind":"Field","name":{"kind":"Name","value":"currency"}},{"kind":"Field","name":{"kind":"Name","value":"maxAmountOff"}},{"kind":"Field","name":{"kind":"Name","value":"minSubtotal"}},{"kind":"Field","name":{"kind":"Name","value":"appliesTo"}},{"kind":"Field","name":{"kind":"Name","value":"itemTags"}},{"kind":"Field","name":{"kind":"Name","value":"excludedTags"}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Offer"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Coupon"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"createdAt"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"description"}},{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"quantity"}},{"kind":"Field","name":{"kind":"Name","value":"stock"}},{"kind":"Field","name":{"kind":"Name","value":"discount"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Terms"}}]}}]}}]} as unknown as DocumentNode<WatchOfferSubscription, WatchOfferSubscriptionVariables>;
export const ClaimOfferDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"ClaimOffer"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"couponId"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ID"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"seenVersion"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Int"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"idempotencyKey"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"String"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"claimCoupon"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"couponId"},"value":{"kind":"Variable","name":{"kind":"Name","value":"couponId"}}},{"kind":"Argument","name":{"kind":"Name","value":"expectedVersion"},"value":{"kind":"Variable","name":{"kind":"Name","value":"seenVersion"}}},{"kind":"Argument","name":{"kind":"Name","value":"match"},"value":{"kind":"EnumValue","value":"COMPATIBLE"}},{"kind":"Argument","name":{"kind":"Name","value":"idempotencyKey"},"value":{"kind":"Variable","name":{"kind":"Name","value":"idempotencyKey"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"InlineFragment","typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"ClaimSuccess"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"claim"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}}]}}]}},{"kind":"InlineFragment","typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"ConflictError"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"message"}}]}},{"kind":"InlineFragment","typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"InputError"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"message"}}]}}]}}]}}]} as unknown as DocumentNode<ClaimOfferMutation, ClaimOfferMutationVariables>;
export const WalletDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"Wallet"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"claims"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"IntValue","value":"1000"}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"poolCode"}},{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"expiresAt"}},{"kind":"Field","name":{"kind":"Name","value":"discount"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Terms"}}]}},{"kind":"Field","name":{"kind":"Name","value":"coupon"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"Field","name":{"kind":"Name","value":"pageInfo"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"hasNextPage"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Terms"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Discount"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"percentOff"}},{"kind":"Field","name":{"kind":"Name","value":"amountOff"}},{"kind":"Field","name":{"kind":"Name","value":"currency"}},{"kind":"Field","name":{"kind":"Name","value":"maxAmountOff"}},{"kind":"Field","name":{"kind":"Name","value":"minSubtotal"}},{"kind":"Field","name":{"kind":"Name","value":"appliesTo"}},{"kind":"Field","name":{"kind":"Name","value":"itemTags"}},{"kind":"Field","name":{"kind":"Name","value":"excludedTags"}}]}}]} as unknown as DocumentNode<WalletQuery, WalletQueryVariables>;