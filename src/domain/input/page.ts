import { z } from "zod";
import { isId } from "../id.ts";
import { DEFAULT_PAGE_SIZE, LIMITS } from "../limits.ts";
import { id, identifier, string, whole } from "./values.ts";

export function cursorOf(id: string): string {
  return Buffer.from(id).toString("base64url");
}

/** `after` comes out as the id of the item that the cursor was made from. */
function pageOf(isItemId: (id: string) => boolean) {
  return z.object({
    first: whole(0, LIMITS.pageSize)
      .nullish()
      .transform((first) => first ?? DEFAULT_PAGE_SIZE),
    after: string
      .transform((cursor) => Buffer.from(cursor, "base64url").toString())
      .refine(isItemId, { error: "must be a cursor from this list" })
      .nullish(),
  });
}

export const couponPageInput = pageOf((id) => isId("cpn", id)).extend({
  status: z.enum(["SCHEDULED", "ACTIVE", "PAUSED", "SOLD_OUT", "ENDED", "ARCHIVED"]).nullish(),
});

export const claimPageInput = pageOf((id) => isId("clm", id)).extend({
  userId: identifier.nullish(),
  couponId: id.nullish(),
  status: z.enum(["AVAILABLE", "RESERVED", "REDEEMED", "CANCELLED", "EXPIRED"]).nullish(),
});

export const eventPageInput = pageOf((id) => /^evt_\d{1,15}$/.test(id)).extend({
  couponId: id.nullish(),
});
