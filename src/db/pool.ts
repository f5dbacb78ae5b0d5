import type { Socket } from "node:net";
import pg from "pg";
import { unavailable } from "../domain/fault.ts";
import type { Logger } from "../telemetry/log.ts";
import { isUnavailable } from "./errors.ts";

interface Pool {
  /** Lends a connection. If the work fails, its transaction is rolled back. */
  use<Value>(work: (client: pg.PoolClient) => Promise<Value>): Promise<Value>;
  /** No connection that is open now is lent again, so later work looks the address up anew. */
  retireConnections(): void;
  close(): Promise<void>;
}

export function createPool(url: string, size: number, timeoutMs: number, log: Logger): Pool {
  let current = new WeakSet<pg.ClientBase>();
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "coupond",
    max: size,
    connectionTimeoutMillis: timeoutMs,
    idleTimeoutMillis: 1.2 * timeoutMs,
    onConnect(client) {
      // Longer than a statement may run and than a connection may idle: the server has gone quiet.
      // pg's own query timeout would put the connection back in the pool with the query still on it.
      const socket = (client as pg.Client).connection.stream as Socket;
      socket.setTimeout(1.4 * timeoutMs, () => socket.destroy());
      client.on("error", (err) => log.warn({ err }, "database connection lost"));
      current.add(client);
    },
  }).on("error", () => undefined); // The client's own listener has logged it.

  async function connect(): Promise<pg.PoolClient> {
    for (;;) {
      const client = await pool.connect().catch((error: unknown) => {
        throw unavailable("The database", error);
      });
      if (current.has(client)) return client;
      client.release(true);
    }
  }

  return {
    async use(work) {
      const client = await connect();
      let broken = false;
      try {
        return await work(client);
      } catch (error) {
        // After an outage the connection may lead to a standby. A new one looks the address up again.
        broken = isUnavailable(error);
        if (!broken) await client.query("ROLLBACK").catch(() => (broken = true));
        throw error;
      } finally {
        client.release(broken);
      }
    },
    retireConnections: () => void (current = new WeakSet()),
    close: () => pool.end(),
  };
}
