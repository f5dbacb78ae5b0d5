const PAUSED_LOCK = 8;

const PAUSE = `
  CREATE SEQUENCE IF NOT EXISTS writes_begun;
  CREATE TABLE IF NOT EXISTS pause (on_table text, after bigint, through bigint);
  CREATE OR REPLACE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE mine bigint := (SELECT nextval('writes_begun') FROM pause WHERE on_table = TG_TABLE_NAME);
    BEGIN
      WHILE EXISTS (SELECT FROM pause WHERE mine > after AND mine <= through) LOOP
        PERFORM pg_advisory_xact_lock_shared(${PAUSED_LOCK}), pg_sleep(0.01);
      END LOOP;
      RETURN NEW;
    END $$`;

/**
 * Runs the work while writes wait at a trigger, such as "AFTER INSERT ON pool_codes". The first `skip`
 * go through, and so do those after the next `count`.
 */
export async function whilePaused(app, { trigger, skip = 0, count = 1e9 }, work) {
  const [, table] = trigger.match(/ ON (\w+)/);
  await app.sql(`${PAUSE};
    CREATE OR REPLACE TRIGGER pause ${trigger} EXECUTE FUNCTION pause();
    INSERT INTO pause SELECT '${table}', n + ${skip}, n + ${skip + count} FROM nextval('writes_begun') n`);
  try {
    return await work();
  } finally {
    await app.sql("DELETE FROM pause");
  }
}

/** Pauses the next `count` updates of coupons: each has read and decided, and has locked nothing yet. */
export const whileWritesPause = (app, count, work) =>
  whilePaused(app, { trigger: "BEFORE UPDATE ON coupons", count }, work);

/** How many open transactions have been paused. A count of sleeping sessions would miss some. */
export const pausedWrites = (app) =>
  app.count(`pg_locks JOIN pg_database ON oid = database WHERE datname = current_database()
    AND locktype = 'advisory' AND classid = 0 AND objid = ${PAUSED_LOCK}`);
