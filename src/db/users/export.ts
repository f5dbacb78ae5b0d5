import type { Claim } from "../../domain/claim.ts";
import { EVENT_ID_PREFIX } from "../../domain/event-cursor.ts";
import type { AuditEvent } from "../../domain/event.ts";
import { toClaims } from "../claims/export.ts";
import type { ClaimRow } from "../claims/rows.ts";
import { onlyRow, withSnapshot, type Rows } from "../long-read.ts";
import { outboxEvents } from "../sql.ts";

/** An event that is still in the outbox has no id yet. */
export type UserEvent = AuditEvent & { id: string | null };

export interface UserRecords {
  asOf: number;
  claims: Rows<Claim>;
  events: Rows<UserEvent>;
}

const CLAIMS = "SELECT * FROM claims WHERE user_id = $1 ORDER BY id";

/** `$2` is the id as JSON spells it. The search for it spares parsing the outbox's other rows. */
const EVENTS = `
  WITH own AS (SELECT ARRAY(SELECT id FROM claims WHERE user_id = $1) AS ids)
  SELECT '${EVENT_ID_PREFIX}' || position AS id, type, "couponId", "claimId", actor, "occurredAt", data
  FROM (
    SELECT position, 0 AS batch, 0 AS place, type, coupon_id AS "couponId", claim_id AS "claimId",
           actor, round(extract(epoch FROM occurred_at) * 1000) AS "occurredAt", data
    FROM events WHERE claim_id = ANY((SELECT ids FROM own)::text[])
    UNION ALL
    SELECT NULL, id, ordinality, type, "couponId", "claimId", actor, "occurredAt", data
    FROM pending_events, ${outboxEvents()}
    WHERE strpos(events::text, $2) > 0 AND data ->> 'userId' = $1
  ) event ORDER BY position NULLS LAST, batch, place`;

/** Lends `work` all that is stored about a user, oldest first, as of one instant. */
export function withRecordsOf(
  url: string,
  userId: string,
  work: (records: UserRecords) => Promise<void>,
): Promise<void> {
  return withSnapshot<{ clock: { now: string }; claims: ClaimRow; events: UserEvent }, void>(
    url,
    {
      clock: { text: "SELECT now()" },
      claims: { text: CLAIMS, values: [userId] },
      events: { text: EVENTS, values: [userId, JSON.stringify(userId)] },
    },
    async ({ clock, claims, events }) => {
      const asOf = Date.parse((await onlyRow(clock))!.now);
      return work({ asOf, claims: toClaims(claims, asOf), events });
    },
  );
}
