import { afterAll } from "@jest/globals";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Returns a function that makes empty folders. They are deleted after this file or block. */
export function useTempFolders() {
  const folders = [];
  afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));
  return () => {
    folders.push(mkdtempSync(join(tmpdir(), "coupond-test-")));
    return folders.at(-1);
  };
}
