// All that is stored about one user, as one JSON document with a line for each claim and event.
import type { Rows } from "../../db/long-read.ts";
import type { UserEvent, UserRecords } from "../../db/users/export.ts";
import type { Claim } from "../../domain/claim.ts";
import { describeDiscount } from "../../domain/discount.ts";
import { isoTime } from "../../domain/time.ts";
import { recordOf } from "./formats.ts";

export async function* userDocument(
  userId: string,
  { asOf, claims, events }: UserRecords,
): AsyncGenerator<string> {
  yield `{\n  "userId": ${JSON.stringify(userId)},\n  "exportedAt": "${isoTime(asOf)}",\n  "claims": `;
  yield* jsonArray(claims, describeClaim);
  yield `,\n  "events": `;
  yield* jsonArray(events, describeEvent);
  yield "\n}\n";
}

async function* jsonArray<Row>(
  { count, pages }: Rows<Row>,
  describe: (row: Row) => object,
): AsyncGenerator<string> {
  let separator = "[";
  for await (const page of pages) {
    yield separator + page.map((row) => `\n    ${JSON.stringify(describe(row))}`).join();
    separator = ",";
  }
  yield count === 0 ? "[]" : "\n  ]";
}

/** What a coupon's export has, and the rest of the row. */
function describeClaim(claim: Claim): object {
  const { reservation, redemption } = claim;
  return {
    ...recordOf(claim),
    discount: describeDiscount(claim.discount),
    idempotencyKey: claim.idempotencyKey,
    promoCode: claim.promoCode,
    // Even one that has lapsed.
    reservation: reservation && { ...reservation, expiresAt: isoTime(reservation.expiresAt) },
    redemption: redemption && { ...redemption, redeemedAt: isoTime(redemption.redeemedAt) },
    releasedOrders: claim.releasedOrders,
    reversedOrders: claim.reversedOrders,
  };
}

function describeEvent(event: UserEvent): object {
  return { ...event, occurredAt: isoTime(event.occurredAt) };
}
