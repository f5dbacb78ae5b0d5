// As shipped, PGlite never flushes: it starts PostgreSQL with fsync off, and its file layer ignores
// the call anyway. A commit would survive a killed process but not a power cut.
import { PGlite, type Extension } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { existsSync, fsyncSync } from "node:fs";
import { createDatabase } from "./create-database.ts";

/** The part of Emscripten's file layer that PGlite's types leave out. */
type FileLayer = {
  tryFSOperation(operation: () => void): void;
  stream_ops: { fsync?(stream: { nfd: number }): number };
};

class FlushingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun!.push((module) => {
      const files = (module as unknown as { NODEFS: FileLayer }).NODEFS;
      files.stream_ops.fsync = ({ nfd }) => {
        files.tryFSOperation(() => fsyncSync(nfd));
        return 0;
      };
    });
    return { emscriptenOpts };
  }
}

/**
 * PostgreSQL's timeouts cannot interrupt a statement here, and those that fire between statements
 * would end the only session there is. So whatever a client sets, no timer starts.
 */
const noTimers: Extension = {
  name: "no timers",
  async setup(_, options) {
    const instantiateWasm: typeof options.instantiateWasm = (
      imports: { env: Record<string, unknown> },
      done: unknown,
    ) => {
      imports.env._setitimer_js = () => 0;
      return options.instantiateWasm(imports, done);
    };
    return { emscriptenOpts: { ...options, instantiateWasm } };
  },
};

const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
  // The default, fdatasync, never reaches the file layer.
  ...["-c", "wal_sync_method=fsync"],
  ...["-c", "log_line_prefix="],
  // All of it is resident from the start. With 120,000 claims stored, half the default saves 58 MB
  // for 7% more CPU time for each claim. A quarter saves 99 MB, but costs 26%.
  ...["-c", "shared_buffers=64MB"],
  // Last, so that one client's temporary table cannot stand in for a real one.
  ...["-c", "search_path=public,pg_temp"],
];

/**
 * PGlite would carry on, or spin, after PostgreSQL has given up, as it does when a flush fails.
 * So `onFatal` has to end the thread.
 */
export async function openDurable(
  folder: string,
  onFatal: (line: string) => never,
): Promise<PGlite> {
  if (!existsSync(folder)) await createDatabase(folder);
  return PGlite.create({
    fs: new FlushingFS(folder),
    startParams: START_PARAMS,
    extensions: { noTimers },
    onStderr: (line) => /^(FATAL|PANIC): /.test(line) && onFatal(line),
  });
}
