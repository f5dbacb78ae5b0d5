import { expect } from "@jest/globals";

export const STATS =
  "claims cancellations redemptions reversals amounts { currency subtotal amountOff refunded }";

export const NOTHING = { claims: 0, cancellations: 0, redemptions: 0, reversals: 0, amounts: [] };

export const statsOf = async (client, id) =>
  (await client.query(`query ($id: ID!) { coupon(id: $id) { stats { ${STATS} } } }`, { id })).coupon
    .stats;

export const timelineOf = async (client, id, range) =>
  (
    await client.query(
      `query ($id: ID!, $from: DateTime!, $to: DateTime!, $step: Period!, $timeZone: String) {
        coupon(id: $id) {
          timeline(from: $from, to: $to, step: $step, timeZone: $timeZone) { start stats { ${STATS} } }
        }
      }`,
      { id, ...range },
    )
  ).coupon.timeline;

/** Writes events with chosen times to the outbox, as one transaction would. Each is `[time, type, data]`. */
export function backdate(app, couponId, events) {
  const rows = events.map(([time, type = "claim.created", data = {}]) => ({
    type,
    couponId,
    claimId: "clm_backdated",
    actor: "system",
    occurredAt: Date.parse(time),
    data,
  }));
  return app.sql("INSERT INTO pending_events (count, events) VALUES ($1, $2)", [
    rows.length,
    JSON.stringify(rows),
  ]);
}

/** A reader that reaches the end of the feed has every event numbered, and so rolled up. */
export async function rollUp(client) {
  while ((await client.events({ couponId: "none" })).pageInfo.hasNextPage);
}

/** What a function gives, which must be the same before and after the outbox is rolled up. */
export async function beforeAndAfterRollUp(client, read) {
  const before = await read();
  await rollUp(client);
  expect(await read()).toEqual(before);
  return before;
}
