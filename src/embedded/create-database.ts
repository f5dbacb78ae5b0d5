// Left to itself, PGlite peaks at 930 MB while it creates a database. This runs the same initdb in
// about 370 MB. PGlite runs initdb in a second instance, which no option reaches but for its arguments.
import { MemoryFS, PGlite, type PGliteOptions } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import {
  chmodSync,
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** Saves 190 MB over the default. It is for initdb alone: every later start sets its own. */
const FEW_BUFFERS = ["-c", "shared_buffers=2MB"];

/** Builds the database aside and renames it, so that a crash leaves a whole one or none. */
export async function createDatabase(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await runInitdb(draft);
  // PGlite has initdb open the folder to the owner's group.
  chmodSync(draft, 0o700);

  for (const name of readdirSync(draft, { recursive: true, encoding: "utf8" })) {
    flush(join(draft, name));
  }
  flush(draft);
  renameSync(draft, folder);
  flush(dirname(folder));
}

async function runInitdb(folder: string): Promise<void> {
  // The only way to the second instance. Nothing else in this thread uses PGlite meanwhile.
  const create = PGlite.create;
  PGlite.create = (async (options: PGliteOptions) =>
    copyOnlyUsedMemory(await create(options))) as typeof create;
  try {
    const database = await create({
      fs: writingThrough(folder),
      initDbStartParams: [...FEW_BUFFERS, "--no-sync"],
    });
    await database.close();
  } finally {
    PGlite.create = create;
  }
}

/**
 * PGlite lets initdb write straight to a MemoryFS only. For any other it builds the files in memory
 * and copies them through a tar archive. So this MemoryFS mounts the folder, which saves 190 MB.
 */
function writingThrough(folder: string): MemoryFS {
  const [fs, disk] = [new MemoryFS(), new NodeFS(folder)];
  return Object.assign(fs, { init: disk.init.bind(disk), closeFs: disk.closeFs.bind(disk) });
}

/**
 * PGlite copies the instance's 128 MB with `slice`, and writes the copy back before each step of
 * initdb. Only the first 11 MB are in use, and the rest is unallocated heap. Leaving it out saves 200 MB.
 */
function copyOnlyUsedMemory(instance: PGlite): PGlite {
  const memory = instance.Module.HEAPU8;
  const words = new Int32Array(memory.buffer);
  let end = words.length;
  while (words[end - 1] === 0) end--;
  memory.slice = () => memory.subarray(0, end * 4).slice();
  return instance;
}

/** Puts a file's bytes, or a folder's names, on the disk. */
function flush(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
