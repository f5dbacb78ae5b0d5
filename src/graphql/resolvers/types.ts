import { remaining } from "../../domain/budget.ts";
import { may } from "../../domain/caller.ts";
import { claimStatus, countsAsIssued, liveReservation, type Claim } from "../../domain/claim.ts";
import { available, couponStatus, issued, type Coupon } from "../../domain/coupon.ts";
import { targetOf, totalOf } from "../../domain/discount.ts";
import { cursorOfEvent } from "../../domain/event-cursor.ts";
import { isId } from "../../domain/id.ts";
import { currentCounts } from "../../domain/period-limit.ts";
import { isRetryable, type Result } from "../../domain/result.ts";
import { couponOf, findClaims } from "../../services/claims/find.ts";
import { quoteFor } from "../../services/claims/quote.ts";
import { connection } from "../connection.ts";
import type { Resolvers } from "../resolver-types.generated.ts";

const RESULT_TYPES = {
  coupon: "CouponSuccess",
  claim: "ClaimSuccess",
  change: "ChangeSuccess",
  codes: "CodesSuccess",
  key: "KeySuccess",
  conflict: "ConflictError",
  invalid: "InputError",
} as const;

/** The fields of a coupon that end users are never shown. */
const FOR_KEYS = new Set(["metadata", "budgets", "pool"]);

const byKind = {
  __resolveType: <Kind extends Result["kind"]>({
    kind,
  }: {
    kind: Kind;
  }): (typeof RESULT_TYPES)[Kind] => RESULT_TYPES[kind],
};

const byId = {
  __resolveType: ({ id }: { id: string }): "Coupon" | "Claim" =>
    isId("cpn", id) ? "Coupon" : "Claim",
};

export const types: Resolvers = {
  Node: byId,
  Versioned: byId,
  CouponResult: byKind,
  ClaimResult: byKind,
  ChangeResult: byKind,
  CodesResult: byKind,
  KeyResult: byKind,
  MutationError: byKind,

  Coupon: {
    status: couponStatus,
    issued,
    discount: (coupon) => ({ ...coupon.discount, owner: coupon }),
    available,
    periodLimits: (coupon) => currentCounts(coupon).map((it) => ({ ...it, resetsAt: it.end })),
    budgets: ({ usage }, _, { caller }) =>
      may(caller, "readReports")
        ? (usage?.budgets ?? []).map((it) => ({ ...it, remaining: remaining(it) }))
        : null,
    metadata: (coupon, _, { caller }) => (may(caller, "readReports") ? coupon.metadata : null),
    claims: (coupon, page, { services, caller }) =>
      findClaims(services, caller, { ...page, couponId: coupon.id }),
  },
  Claim: {
    status: claimStatus,
    countsAsIssued,
    discount: (claim) => ({ ...claim.discount, owner: claim }),
    reservation: liveReservation,
    coupon: (claim, _, { services }) => couponOf(services, claim),
  },
  Discount: {
    percentOff: ({ basisPoints }) => (basisPoints === undefined ? null : basisPoints / 100),
    otherCurrencies: ({ otherCurrencies }) => otherCurrencies ?? [],
    appliesTo: targetOf,
    itemTags: ({ itemTags }) => itemTags ?? [],
    excludedTags: ({ excludedTags }) => excludedTags ?? [],
    quote: ({ owner }, order, { services }) => quoteFor(services, owner, order),
  },
  CodeCheck: {
    usable: ({ refusal }) => refusal === null,
    reason: ({ refusal }) => refusal?.code ?? null,
    message: ({ refusal }) => refusal?.message ?? null,
    retryAt: ({ refusal }) => (refusal?.kind === "conflict" ? refusal.retryAt : null) ?? null,
  },
  Event: { actorName: ({ actor }, _, { services }) => services.actorName(actor) },
  Quote: { applies: ({ reason }) => reason === null },
  Redemption: { total: (redemption) => totalOf(redemption, redemption.amountOff) },

  ConflictError: {
    retryable: isRetryable,
    currentVersion: ({ current }) => current?.version ?? null,
    changedFields: ({ changedFields }, _, { caller }) =>
      changedFields.filter((field) => !FOR_KEYS.has(field) || may(caller, "readReports")),
  },
  InputError: { retryable: isRetryable },

  CouponConnection: connection<Coupon>(({ id }) => id),
  ClaimConnection: connection<Claim>(({ id }) => id),
  EventConnection: connection(cursorOfEvent),
};
