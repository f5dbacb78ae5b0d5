// What 0.1.0 stored. See fixtures/make.js.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { sql } from "../support/postgres.js";

/** Unpacks it into the folder, and returns what it is expected to answer. */
export function unpackFirstRelease(storage, folder) {
  const archive = readFileSync(new URL(`fixtures/${storage}.tar.br`, import.meta.url));
  execFileSync("tar", ["--no-same-owner", "-xC", folder], { input: brotliDecompressSync(archive) });
  return JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
}

/** The same, and loads its dump into the empty database at `url`. */
export async function loadFirstRelease(url, folder) {
  const expected = unpackFirstRelease("postgres", folder);
  await sql(url, readFileSync(join(folder, "dump.sql"), "utf8"));
  return expected;
}
