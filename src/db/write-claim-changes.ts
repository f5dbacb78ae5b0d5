import type { Claim } from "../domain/claim.ts";
import type { ClaimChange } from "../domain/decide-transition.ts";
import { isoTime } from "../domain/time.ts";
import { json, textArray, type Session } from "./database.ts";
import { appendEvents } from "./events/feed.ts";
import { Prisma } from "./generated/client.ts";
import { lockClause } from "./locks.ts";

/**
 * Writes each change guarded on its claim's id and version, and gives those that passed.
 * The coupon of a cancelled claim must already be locked.
 */
export async function writeClaimChanges(
  tx: Session,
  changes: ClaimChange[],
): Promise<Set<ClaimChange>> {
  const [only] = changes;
  if (!only) return new Set();
  const written = changes.length === 1 ? await updateOne(tx, only) : await updateSet(tx, changes);

  const returned = written.filter(({ after }) => after.state === "RETURNED");
  if (returned.length > 0) await returnStock(tx, returned);
  const events = written.map((change) => change.event);
  await appendEvents(tx, events);
  return new Set(written);
}

async function updateOne(tx: Session, change: ClaimChange): Promise<ClaimChange[]> {
  const { id, version } = change.before;
  const data = columns(change.after);
  const { count } = await tx.prisma.claim.updateMany({ where: { id, version }, data });
  return count === 1 ? [change] : [];
}

/** Of two changes to one claim, one passes. A locked claim is passed over. */
async function updateSet(tx: Session, changes: ClaimChange[]): Promise<ClaimChange[]> {
  const ids = textArray(changes.map(({ before }) => before.id));
  const wanted = changes.map(({ before, after }, n) => ({ ...columns(after), id: before.id, n }));
  const { rows } = await tx.query<{ n: number }>(Prisma.sql`
    UPDATE claims SET
      (version, state, order_id, reserved_until, subtotal, amount_off, currency, redeemed_at,
       released_orders, reversed_orders)
      = (c.version, c.state, "orderId", "reservedUntil", c.subtotal, "amountOff", c.currency,
         "redeemedAt", "releasedOrders", "reversedOrders")
    FROM json_to_recordset(${json(wanted)}) AS c(
      n int, id text, version int, state text, "orderId" text, "reservedUntil" timestamptz,
      subtotal bigint, "amountOff" bigint, currency text, "redeemedAt" timestamptz,
      "releasedOrders" text[], "reversedOrders" text[])
    WHERE claims.id = c.id AND claims.version = c.version - 1
      AND claims.id = ANY(ARRAY(SELECT id FROM claims WHERE id = ANY(${ids}) ${lockClause("skip")}))
    RETURNING n`);
  const passed = new Set(rows.map((row) => row.n));
  return changes.filter((_, n) => passed.has(n));
}

async function returnStock(tx: Session, returned: ClaimChange[]): Promise<void> {
  const couponIds = json(returned.map(({ after }) => after.couponId));
  await tx.prisma.$executeRaw`
    UPDATE coupons SET stock = stock + n, version = version + n, updated_at = clock_timestamp()
    FROM (SELECT id, count(*) AS n FROM json_array_elements_text(${couponIds}) id GROUP BY id) back
    WHERE coupons.id = back.id`;
}

function columns({ version, state, reservation, redemption, ...claim }: Claim) {
  return {
    version,
    state,
    orderId: (reservation ?? redemption)?.orderId ?? null,
    reservedUntil: isoTime(reservation?.expiresAt ?? null),
    subtotal: redemption?.subtotal ?? null,
    amountOff: redemption?.amountOff ?? null,
    currency: redemption?.currency ?? null,
    redeemedAt: isoTime(redemption?.redeemedAt ?? null),
    releasedOrders: [...claim.releasedOrders],
    reversedOrders: [...claim.reversedOrders],
  };
}
