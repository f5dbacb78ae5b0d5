import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pg from "pg";
import { freePort, runProcess, startProcess } from "./process.js";
import { programPath } from "./programs.js";

const DEFAULT_SETTINGS = {
  listen_addresses: "127.0.0.1",
  unix_socket_directories: "",
  max_connections: 400,
  // Far from UTC, so that a connection that relies on the server's zone shows wrong times.
  timezone: "Asia/Kathmandu",
};

/** PostgreSQL and PgBouncer refuse to run as root. */
export function account() {
  if (process.getuid() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

async function runTool(name, args, options) {
  const tool = join(dirname(realpathSync(programPath("postgres"))), name);
  const { code, stderr } = await runProcess(tool, args.split(" "), options);
  if (code !== 0) throw new Error(`${name} failed:\n${stderr}`);
}

function createCluster(password, options) {
  writeFileSync(join(options.cwd, "password"), password);
  const args = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N";
  return runTool("initdb", args, options);
}

/** Moves the data to a tmpfs in a mount namespace, then gives up being that namespace's root. */
const onTmpfs = (size) => [
  ..."unshare --user --map-root-user --mount sh -c".split(" "),
  `mv data seed && mkdir data && mount -t tmpfs -o size=${size} none data &&
   cp -a --sparse=never seed/. data && exec unshare --map-user=1 --map-group=1 "$@"`,
  "sh",
];

/** The postmaster's children each lead a process group, so they have to be named one by one. */
async function killWithChildren(server) {
  process.kill(server.pid, "SIGSTOP");
  const { stdout } = await runProcess("pgrep", ["-P", String(server.pid)]);
  for (const pid of stdout.match(/\d+/g)) process.kill(Number(pid), "SIGKILL");
  await server.kill();
}

/**
 * Starts a throwaway PostgreSQL, with `settings` as in postgresql.conf. `kill` is `kill -9` of all
 * its processes, `shutDown` an orderly end, `restart` brings the same data back on the same port,
 * and `stop` deletes it. With `standbyOf`, a URL, it is a streaming standby of that server. With
 * `diskSize`, its data is on a disk of that size, seen at `disk`, and it cannot be restarted.
 */
export async function startPostgres({ settings = {}, standbyOf = "", diskSize = "" } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "coupond-postgres-"));
  const password = standbyOf ? new URL(standbyOf).password : randomBytes(16).toString("hex");
  const options = { ...account(), cwd: folder, env: { LC_ALL: "C", PATH: process.env.PATH } };
  if (options.uid) chownSync(folder, options.uid, options.gid);
  if (standbyOf) await runTool("pg_basebackup", `-D data -R -N -c fast -d ${standbyOf}`, options);
  else await createCluster(password, options);

  const port = await freePort();
  const flags = Object.entries({ ...DEFAULT_SETTINGS, ...settings, port }).map(
    ([name, value]) => `--${name}=${value}`,
  );
  const [program, ...args] = [...(diskSize ? onTmpfs(diskSize) : []), programPath("postgres")];
  const launch = () =>
    startProcess(program, [...args, "-D", "data", ...flags], {
      ...options,
      isReady: (line) => /ready to accept (read-only )?connections/.test(line),
      stopSignal: "SIGINT",
    });

  let server = await launch();
  const url = `postgres://postgres:${password}@127.0.0.1:${port}/postgres`;
  return {
    url,
    port,
    createDatabase: () => createDatabase(url),
    disk: diskSize && `/proc/${server.pid}/root${folder}/data`,
    /** Changes settings that were not given at the start, as an operator does: by a reload. */
    async reload(changes) {
      for (const [name, value] of Object.entries(changes)) {
        await sql(url, `ALTER SYSTEM SET ${name} = '${value}'`);
      }
      await sql(url, "SELECT pg_reload_conf()");
    },
    promote: () => sql(url, "SELECT pg_promote()"),
    kill: () => killWithChildren(server),
    shutDown: () => server.stop(),
    async restart() {
      await server.stop();
      server = await launch();
    },
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Makes an empty database on the server at `serverUrl`, and returns its URL. */
export async function createDatabase(serverUrl, clauses = "") {
  const name = `coupond_${randomBytes(6).toString("hex")}`;
  await sql(serverUrl, `CREATE DATABASE ${name} ${clauses}`);
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}

/** Runs one statement on a connection of its own, and returns the rows. A bigint is a number. */
export async function sql(url, text, values) {
  const client = new pg.Client(url);
  client.setTypeParser(pg.types.builtins.INT8, Number);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}
