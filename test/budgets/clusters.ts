import { afterEach, beforeAll, expect } from "@jest/globals";
import { STRATEGY_NAMES } from "../../src/config.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { createClient } from "../support/client.ts";
import { ADMIN_KEY } from "../support/credentials.js";
import { atOnce } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";

/**
 * Runs `size` instances for each strategy, all on one database. `clusters[strategy]` has their
 * `servers`, and a `client` with an admin key that takes them in turn.
 */
export function useClusters(size) {
  requires("postgres");
  const app = useApp({
    instances: 0,
    redis: true,
    env: {
      COUPOND_POOL_SIZE: "4",
      COUPOND_LOCK_LEASE_MS: "1500",
      ...PATIENT,
    },
  });
  const clusters = {};

  beforeAll(async () => {
    for (const strategy of STRATEGY_NAMES) {
      const servers = await atOnce(size, () => app.start({ COUPOND_STRATEGY: strategy }));
      let turn = 0;
      const client = createClient(() => servers[turn++ % servers.length].url, ADMIN_KEY);
      clusters[strategy] = { servers, client };
      app.servers.push(servers[0]);
    }
    // A pause before each write lets concurrent writers read in the meantime.
    await app.sql(`
      CREATE FUNCTION slow_write() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM pg_sleep(0.004); RETURN NULL; END $$;
      CREATE TRIGGER slow_write BEFORE UPDATE ON coupons FOR EACH STATEMENT EXECUTE FUNCTION slow_write();
      CREATE TRIGGER slow_write BEFORE UPDATE ON claims FOR EACH STATEMENT EXECUTE FUNCTION slow_write()`);
  }, 240_000);

  afterEach(() => {
    const logs = Object.values(clusters).flatMap(({ servers }) => servers.flatMap((it) => it.logs));
    expect(logs.filter(({ level }) => level >= 50).slice(0, 2)).toEqual([]);
  });

  return { app, clusters, strategies: [...STRATEGY_NAMES] };
}
