import { z } from "zod";
import { CLAIM_STATUSES } from "../claim.ts";
import { COUPON_STATUSES } from "../coupon.ts";
import { parseEventCursor } from "../event-cursor.ts";
import type { AuditEvent } from "../event.ts";
import { isId } from "../id.ts";
import { DEFAULT_PAGE_SIZE, LIMITS } from "../limits.ts";
import { flag, id, identifier, prose, string, whole } from "./values.ts";

/** A list's arguments as a client sent them. */
export interface PageArguments {
  first?: number | null;
  after?: string | null;
}

/** Cursors are opaque to callers. The text inside is an id, a code's position or an `EventCursor`. */
export function encodeCursor(text: string): string {
  return Buffer.from(text).toString("base64url");
}

/** `after` comes out as the text that the cursor was made from. */
function pageOf(isOfThisList: (text: string) => boolean) {
  return z.object({
    first: whole(0, LIMITS.pageSize)
      .nullish()
      .transform((first) => first ?? DEFAULT_PAGE_SIZE),
    after: string
      .transform((cursor) => Buffer.from(cursor, "base64url").toString())
      .refine(isOfThisList, { error: "must be a cursor from this list" })
      .nullish(),
  });
}

export const couponPageInput = pageOf((id) => isId("cpn", id)).extend({
  status: z.enum(COUPON_STATUSES).nullish(),
  search: prose(LIMITS.nameLength).nullish(),
});

export const claimPageInput = pageOf((id) => isId("clm", id)).extend({
  userId: identifier.nullish(),
  orderId: identifier.nullish(),
  couponId: id.nullish(),
  status: z.enum(CLAIM_STATUSES).nullish(),
});

const isPoolPosition = (text: string): boolean =>
  /^\d+$/.test(text) && Number(text) <= LIMITS.poolSize;

export const codePageInput = pageOf(isPoolPosition).extend({
  status: z.enum(["UNUSED", "USED", "REVOKED"]).nullish(),
  batchId: id.nullish(),
});

/** Every type, so that a misspelt one is an error and not an empty list. */
const EVENT_TYPES = Object.keys({
  "coupon.created": true,
  "coupon.updated": true,
  "coupon.paused": true,
  "coupon.resumed": true,
  "coupon.archived": true,
  "codes.added": true,
  "codes.revoked": true,
  "claim.created": true,
  "claim.reserved": true,
  "claim.released": true,
  "claim.redeemed": true,
  "claim.adjusted": true,
  "claim.reversed": true,
  "claim.cancelled": true,
  "claim.revoked": true,
  "claim.extended": true,
} satisfies Record<AuditEvent["type"], true>);

const eventType = z.enum(EVENT_TYPES, { error: `must be one of ${EVENT_TYPES.join(", ")}` });

export const eventPageInput = pageOf((text) => parseEventCursor(text) !== null).extend({
  couponId: id.nullish(),
  claimId: id.nullish(),
  userId: identifier.nullish(),
  types: z.array(eventType).max(100, { error: "must have at most 100 items" }).nullish(),
  newestFirst: flag.nullish(),
});
