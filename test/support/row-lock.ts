import pg from "pg";

/** Runs the work while another transaction holds the locks that the statement takes. */
export async function whileHolding(app, statement, values, work) {
  const client = new pg.Client(app.env.DATABASE_URL);
  await client.connect();
  try {
    await client.query("BEGIN");
    await client.query(statement, values);
    return await work();
  } finally {
    await client.end();
  }
}

/** Runs the work while another transaction holds the row of a coupon, or of each in a list. */
export const whileLocked = (app, couponIds, work) =>
  whileHolding(
    app,
    "SELECT FROM coupons WHERE id = ANY($1) FOR NO KEY UPDATE",
    [[couponIds].flat()],
    work,
  );

/** How many of the database's sessions are waiting for a lock. */
export const waitingForLocks = (app) =>
  app.count("pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()");

/** Runs the work while no instance can number events, so that new ones stay in the outbox. */
export const whileOutboxIsHeld = (app, work) =>
  whileHolding(app, "SELECT pg_advisory_xact_lock(x'636f7570'::int, 2)", [], work);
