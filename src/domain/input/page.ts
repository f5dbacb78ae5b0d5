import { z } from "zod";
import { parseEventCursor } from "../event-cursor.ts";
import { isId } from "../id.ts";
import { DEFAULT_PAGE_SIZE, LIMITS } from "../limits.ts";
import { id, identifier, prose, string, whole } from "./values.ts";

/** A list's arguments as a client sent them. */
export interface PageArguments {
  first?: number | null;
  after?: string | null;
}

/** Cursors are opaque to callers. The text inside is an item's id, or an `EventCursor`. */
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
  status: z.enum(["SCHEDULED", "ACTIVE", "PAUSED", "SOLD_OUT", "ENDED", "ARCHIVED"]).nullish(),
  search: prose(LIMITS.nameLength).nullish(),
});

export const claimPageInput = pageOf((id) => isId("clm", id)).extend({
  userId: identifier.nullish(),
  orderId: identifier.nullish(),
  couponId: id.nullish(),
  status: z.enum(["AVAILABLE", "RESERVED", "REDEEMED", "CANCELLED", "EXPIRED"]).nullish(),
});

export const eventPageInput = pageOf((text) => parseEventCursor(text) !== null).extend({
  couponId: id.nullish(),
});
