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

/**
 * Runs the work while the next `count` updates of coupons are paused: each has read and decided,
 * and its update has locked nothing yet.
 */
export async function whileWritesPause(app, count, work) {
  await app.sql(`
    CREATE SEQUENCE IF NOT EXISTS writes_begun;
    CREATE TABLE IF NOT EXISTS pause (through bigint);
    CREATE OR REPLACE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS $$
      DECLARE mine bigint := nextval('writes_begun');
      BEGIN
        WHILE EXISTS (SELECT FROM pause WHERE mine <= through) LOOP PERFORM pg_sleep(0.01); END LOOP;
        RETURN NULL;
      END $$;
    CREATE OR REPLACE TRIGGER pause BEFORE UPDATE ON coupons
      FOR EACH STATEMENT EXECUTE FUNCTION pause();
    INSERT INTO pause VALUES (nextval('writes_begun') + ${count})`);
  try {
    return await work();
  } finally {
    await app.sql("DELETE FROM pause");
  }
}

export const pausedWrites = (app) =>
  app.count("pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()");
