// A user's id is stored in their claims, and in the `data` and `actor` of those claims' events.
import { randomBytes } from "node:crypto";
import type { Claim } from "../../domain/claim.ts";
import { toClaim, type ClaimRow } from "../claims/rows.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import type { Transaction } from "../transaction.ts";

const { sql } = Prisma;

/** The range and the order admit only the user's index, whatever the table's statistics say. */
export async function readNewestClaims(
  db: Session,
  userId: string,
  limit: number,
): Promise<Claim[]> {
  const { rows, now } = await db.query<ClaimRow>(sql`
    SELECT * FROM claims WHERE user_id BETWEEN ${userId} AND ${userId}
    ORDER BY user_id DESC, id DESC LIMIT ${limit}`);
  return rows.map((row) => toClaim(row, now));
}

/**
 * Gives the user's claims, and their events, to one new stand-in. The claims must be locked, so that
 * they gain no event meanwhile. A stand-in is never used again, or two claims could share a slot.
 */
export async function replaceUserId(
  tx: Transaction,
  userId: string,
  claimIds: string[],
): Promise<void> {
  const standIn = `erased_${randomBytes(16).toString("hex")}`;
  const ids = textArray(claimIds);
  const erasedData = (data: Prisma.Sql): Prisma.Sql =>
    sql`${data}::jsonb || jsonb_build_object('userId', ${standIn}::text)`;
  const erasedActor = (actor: Prisma.Sql): Prisma.Sql =>
    sql`CASE ${actor} WHEN ${`user:${userId}`} THEN ${`user:${standIn}`} ELSE ${actor} END`;

  await tx.execute(sql`
    UPDATE claims SET user_id = ${standIn}, idempotency_key = NULL WHERE id = ANY(${ids})`);

  // The outbox goes first. Numbering either waits for a row that this has changed, or has taken the
  // row already: then this waits for it, and the next statement finds those events in the feed.
  // Both lock rows in the order of their ids. The search of the text spares parsing other rows.
  await tx.execute(sql`
    UPDATE pending_events SET events = (
      SELECT json_agg(CASE WHEN event ->> 'claimId' = ANY(${ids})
        THEN (event::jsonb || jsonb_build_object(
          'data', ${erasedData(sql`(event -> 'data')`)},
          'actor', ${erasedActor(sql`event ->> 'actor'`)}))::json
        ELSE event END ORDER BY place)
      FROM json_array_elements(events) WITH ORDINALITY AS listed(event, place))
    WHERE id = ANY(ARRAY(
      SELECT id FROM pending_events WHERE strpos(events::text, ${JSON.stringify(userId)}) > 0))`);

  await tx.execute(sql`
    UPDATE events SET data = (${erasedData(sql`data`)})::json, actor = ${erasedActor(sql`actor`)}
    WHERE claim_id = ANY(${ids})`);
}
