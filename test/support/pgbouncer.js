import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { account } from "./postgres.js";
import { freePort, startProcess } from "./process.js";
import { programPath } from "./programs.js";

/** Starts a throwaway PgBouncer in transaction mode, with `settings` as in pgbouncer.ini. */
export async function startPgBouncer(databaseUrl, { settings = {} } = {}) {
  const { hostname, port: serverPort, username, password } = new URL(databaseUrl);
  const folder = mkdtempSync(join(tmpdir(), "coupond-pgbouncer-"));
  const port = await freePort();
  const lines = Object.entries({
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "scram-sha-256",
    auth_file: "users.txt",
    admin_users: username,
    pool_mode: "transaction",
    // Each transaction gets another server connection, so that reliance on a session shows.
    server_round_robin: 1,
    log_connections: 0,
    log_disconnections: 0,
    ...settings,
  }).map(([name, value]) => `${name} = ${value}`);
  const databases = `* = host=${hostname} port=${serverPort}`;
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "users.txt"), `"${username}" "${password}"\n`);
  writeFileSync(
    join(folder, "pgbouncer.ini"),
    ["[databases]", databases, "[pgbouncer]", ...lines, ""].join("\n"),
  );

  const server = await startProcess(programPath("pgbouncer"), ["pgbouncer.ini"], {
    ...account(),
    cwd: folder,
    isReady: (line) => line.includes("process up"),
    stopSignal: "SIGQUIT",
  });
  return {
    url: Object.assign(new URL(databaseUrl), { port }).href,
    async stop() {
      await server.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
