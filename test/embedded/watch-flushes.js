// Loaded into a server by --import. It notes each flush of the write-ahead log as one byte in the
// file FLUSH_LOG, and fails the flush, as a broken disk would, once the file DISK_FAULT exists.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { openSync, fsyncSync } = fs;
const paths = new Map();

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  paths.set(descriptor, String(path));
  return descriptor;
};

fs.fsyncSync = (descriptor) => {
  const isLog = /pg_wal\/[0-9A-F]{24}$/.test(paths.get(descriptor));
  if (isLog && fs.existsSync(process.env.DISK_FAULT)) {
    throw Object.assign(new Error("Input/output error"), { code: "EIO" });
  }
  fsyncSync(descriptor);
  if (isLog) fs.appendFileSync(process.env.FLUSH_LOG, ".");
};

syncBuiltinESMExports();
