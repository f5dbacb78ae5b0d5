import type { Socket } from "node:net";
import pg from "pg";

export const CONNECT_TIMEOUT_MS = 5_000;

/** Longer than any statement may run and than a connection may idle: the server has gone quiet. */
const SILENCE_TIMEOUT_MS = 7_000;

const SESSION_SETTINGS = `
  -- Prisma's adapter shifts every timestamp under any other zone.
  SET TIME ZONE 'UTC';
  SET default_transaction_isolation = 'read committed';
  SET lock_timeout = '2s';
  SET statement_timeout = '5s';
  -- Frees the row locks of an instance that has frozen or vanished.
  SET idle_in_transaction_session_timeout = '10s';
  -- A batch's estimated cost can set off a compilation that takes longer than the batch.
  SET jit = off;
  -- A yes must be durable whatever the server's default. Stricter levels are kept.
  SELECT set_config('synchronous_commit', 'on', false)
  WHERE current_setting('synchronous_commit') = 'off'`;

/** A pool in which every wait is bounded. */
export function createPool(url: string, size: number): pg.Pool {
  return new pg.Pool({
    connectionString: url,
    application_name: "coupond",
    max: size,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: SILENCE_TIMEOUT_MS - 1_000,
    async onConnect(client) {
      // pg's own query timeout would put the connection back in the pool with the query still on it.
      const socket = (client as pg.Client).connection.stream as Socket;
      socket.setTimeout(SILENCE_TIMEOUT_MS, () => socket.destroy());
      await client.query(SESSION_SETTINGS);
    },
  });
}
