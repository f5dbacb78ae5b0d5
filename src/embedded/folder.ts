import { existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { OperatorError } from "../domain/fault.ts";

/** A socket's path may have 103 bytes on macOS and 107 on Linux, names inside the folder included. */
const LONGEST_SOCKET_FOLDER = 80;

/** The PostgreSQL inside PGlite. It cannot read a folder that another major version made. */
const POSTGRES_MAJOR = 19;

export type SocketFolder = { path: string; dispose(): Promise<void> };

export const databaseFolder = (dataDir: string): string => resolve(dataDir, "database");

export function requireSameMajor(folder: string): void {
  if (!existsSync(folder)) return;
  const major = readFileSync(join(folder, "PG_VERSION"), "utf8").trim();
  if (major === String(POSTGRES_MAJOR)) return;
  throw new Error(
    `it was made by PostgreSQL ${major}, and this coupond embeds PostgreSQL ${POSTGRES_MAJOR}. Nothing was changed. Use the coupond release that made it`,
  );
}

export async function prepareDataFolder(dataDir: string): Promise<void> {
  if (process.platform === "win32") {
    throw new OperatorError(
      "The embedded database needs Unix sockets, which Node lacks on Windows. Set DATABASE_URL, or use WSL",
    );
  }
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    // A folder that already holds other things is not ours to hide from git.
    if ((await readdir(dataDir)).length === 0) await writeFile(join(dataDir, ".gitignore"), "*\n");
    await mkdir(join(dataDir, "run"), { recursive: true, mode: 0o700 });
  } catch (error) {
    const { message } = error as Error;
    throw new OperatorError(`COUPOND_DATA_DIR: cannot keep data in ${dataDir}: ${message}`);
  }
}

/** The private folder for the sockets, by a path short enough to bind: a link, if need be. */
export async function socketFolder(dataDir: string): Promise<SocketFolder> {
  await prepareDataFolder(dataDir);
  const path = resolve(dataDir, "run");
  if (Buffer.byteLength(path) <= LONGEST_SOCKET_FOLDER) return { path, dispose: async () => {} };

  const shortcut = await mkdtemp(join(tmpdir(), "coupond-"));
  await symlink(path, join(shortcut, "run"));
  return {
    path: join(shortcut, "run"),
    dispose: () => rm(shortcut, { recursive: true, force: true }),
  };
}
