import pg from "pg";

/** Runs the work while another transaction holds the coupon's row. */
export async function whileLocked(app, couponId, work) {
  const client = new pg.Client(app.env.DATABASE_URL);
  await client.connect();
  try {
    await client.query("BEGIN");
    await client.query("SELECT FROM coupons WHERE id = $1 FOR NO KEY UPDATE", [couponId]);
    return await work();
  } finally {
    await client.end();
  }
}

/** How many of the database's sessions are waiting for a lock. */
export const waitingForLocks = (app) =>
  app.count("pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()");
