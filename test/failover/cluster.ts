import { afterAll } from "@jest/globals";
import { startProxy } from "../faults/proxy.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { startPgBouncer } from "../support/pgbouncer.js";
import { sql, startPostgres } from "../support/postgres.js";
import { requires } from "../support/requires.ts";

export const TIMEOUT_MS = 2000;
export const POOL_SIZE = 5;

/** A call's result in one word: OK, or the code of its refusal or error. */
export const codeOf = (call) =>
  call.then(
    (result) => result?.code ?? "OK",
    (error) => error.code,
  );

/**
 * Servers on a primary that has a streaming standby. They reach it through `address`, a proxy that
 * can be moved, and with `pooled` through PgBouncer in front of that.
 */
export function useCluster({ instances = 1, synchronous = true, pooled = false } = {}) {
  requires("postgres", ...(pooled ? ["pgbouncer"] : []));
  const cluster = {
    /** Counts the primary's client backends, other than the one that asks. */
    async backends(condition = "true") {
      const [{ count }] = await sql(
        cluster.primary.url,
        `SELECT count(*) FROM pg_stat_activity
         WHERE backend_type = 'client backend' AND pid <> pg_backend_pid() AND ${condition}`,
      );
      return count;
    },
    waitingForStandby: () => cluster.backends("wait_event = 'SyncRep'"),
  };

  const app = useApp({
    instances,
    async env() {
      // The standby may be behind by all that a test writes.
      const primary = await startPostgres({ settings: { wal_keep_size: "64MB" } });
      cluster.primary = primary;
      cluster.standby = await startPostgres({ standbyOf: primary.url });
      if (synchronous) {
        await primary.reload({ synchronous_standby_names: "*" });
        const inSync = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'";
        await eventually(async () => (await sql(primary.url, inSync)).length);
      }
      cluster.address = await startProxy(primary.url);
      if (pooled) cluster.pooler = await startPgBouncer(cluster.address.url);
      return {
        DATABASE_URL: (cluster.pooler ?? cluster.address).url,
        COUPOND_POOL_SIZE: `${POOL_SIZE}`,
        COUPOND_DATABASE_TIMEOUT_MS: `${TIMEOUT_MS}`,
        COUPOND_LOCK_TIMEOUT_MS: `${TIMEOUT_MS / 2}`,
      };
    },
  });
  afterAll(async () => {
    await cluster.pooler?.stop();
    cluster.address?.close();
    await Promise.all([cluster.primary?.stop(), cluster.standby?.stop()]);
  });
  return { app, cluster };
}
