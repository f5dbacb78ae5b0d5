import { isKey } from "../../domain/caller.ts";
import { claimStatus, liveReservation, type Claim } from "../../domain/claim.ts";
import { couponStatus, issued, type Coupon } from "../../domain/coupon.ts";
import { cursorOfEvent } from "../../domain/event-cursor.ts";
import { isId } from "../../domain/id.ts";
import { encodeCursor } from "../../domain/input/page.ts";
import type { Page } from "../../domain/page.ts";
import { isRetryable, type Result } from "../../domain/result.ts";
import { couponOf, findClaims } from "../../services/claims/find.ts";
import { quoteFor } from "../../services/claims/quote.ts";
import type { PageInfo, Resolvers } from "../resolver-types.generated.ts";

const RESULT_TYPES = {
  coupon: "CouponSuccess",
  claim: "ClaimSuccess",
  change: "ChangeSuccess",
  codes: "CodesSuccess",
  key: "KeySuccess",
  conflict: "ConflictError",
  invalid: "InputError",
} as const;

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

interface Connection<Item> {
  edges(page: Page<Item>): { cursor: string; node: Item }[];
  pageInfo(page: Page<Item>): PageInfo;
}

export function connection<Item>(cursorText: (item: Item) => string): Connection<Item> {
  const cursorOf = (item: Item): string => encodeCursor(cursorText(item));
  return {
    edges: ({ nodes }) => nodes.map((node) => ({ cursor: cursorOf(node), node })),
    pageInfo({ nodes, after, hasNextPage }) {
      const [first, last] = [nodes[0], nodes.at(-1)];
      return {
        hasNextPage,
        hasPreviousPage: after !== null,
        startCursor: first && cursorOf(first),
        endCursor: last ? cursorOf(last) : after && encodeCursor(after),
      };
    },
  };
}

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
    metadata: (coupon, _, { caller }) => (isKey(caller) ? coupon.metadata : null),
    claims: (coupon, page, { services, caller }) =>
      findClaims(services, caller, { ...page, couponId: coupon.id }),
  },
  Claim: {
    status: claimStatus,
    countsAsIssued: ({ state }) => state !== "RETURNED",
    discount: (claim) => ({ ...claim.discount, owner: claim }),
    reservation: liveReservation,
    coupon: (claim, _, { services }) => couponOf(services, claim),
  },
  Discount: {
    percentOff: ({ basisPoints }) => (basisPoints === undefined ? null : basisPoints / 100),
    quote: ({ owner }, order, { services }) => quoteFor(services, owner, order),
  },
  CodeCheck: {
    usable: ({ refusal }) => refusal === null,
    reason: ({ refusal }) => refusal?.code ?? null,
    message: ({ refusal }) => refusal?.message ?? null,
  },
  Quote: { applies: ({ reason }) => reason === null },
  Redemption: { total: ({ subtotal, amountOff }) => subtotal - amountOff },

  ConflictError: {
    retryable: isRetryable,
    currentVersion: ({ current }) => current?.version ?? null,
    changedFields: ({ changedFields }, _, { caller }) =>
      changedFields.filter((field) => field !== "metadata" || isKey(caller)),
  },
  InputError: { retryable: isRetryable },

  CouponConnection: connection<Coupon>(({ id }) => id),
  ClaimConnection: connection<Claim>(({ id }) => id),
  EventConnection: connection(cursorOfEvent),
};
