import pg from "pg";

/** Runs `work` while another connection holds the coupon's row. */
export async function whileLocked(app, couponId, work) {
  const holder = new pg.Client(app.env.DATABASE_URL);
  await holder.connect();
  try {
    await holder.query("BEGIN");
    await holder.query("SELECT FROM coupons WHERE id = $1 FOR UPDATE", [couponId]);
    return await work();
  } finally {
    await holder.end();
  }
}

/** How many connections are waiting for a lock. */
export const waitersOn = (app) =>
  app.count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'");
