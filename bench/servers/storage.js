import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "../../test/support/postgres.js";

/**
 * Lends `work` an empty database, so that no turn inherits another's rows or background work.
 * `env` points a server at it. Only a database on PostgreSQL comes with `sql`.
 */
export function withStorage({ postgres }, { embedded, slowCommit, networkDelay }, work) {
  if (embedded) return withFolder((folder) => work({ env: { COUPOND_DATA_DIR: folder } }));
  return withDatabase(postgres, slowCommit, (storage) =>
    networkDelay ? behindDelay(storage, work) : work(storage),
  );
}

async function behindDelay({ env, sql }, work) {
  const proxy = fork(new URL("delay-proxy.js", import.meta.url), [env.DATABASE_URL]);
  try {
    const [port] = await once(proxy, "message");
    const { href } = Object.assign(new URL(env.DATABASE_URL), { port });
    return await work({ env: { DATABASE_URL: href }, sql });
  } finally {
    proxy.kill();
  }
}

export async function withFolder(work) {
  const folder = await mkdtemp(join(tmpdir(), "coupond-bench-"));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function withDatabase(postgres, slowCommit, work) {
  const url = await postgres.createDatabase();
  const name = new URL(url).pathname.slice(1);
  try {
    if (slowCommit) {
      await sql(url, `ALTER DATABASE ${name} SET commit_delay = 1000`);
      await sql(url, `ALTER DATABASE ${name} SET commit_siblings = 0`);
    }
    return await work({ env: { DATABASE_URL: url }, sql: (...query) => sql(url, ...query) });
  } finally {
    await sql(postgres.url, `DROP DATABASE ${name} WITH (FORCE)`);
  }
}
