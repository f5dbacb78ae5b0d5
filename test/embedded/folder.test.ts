import { expect, test } from "@jest/globals";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "../../src/embedded/lock.ts";
import { embeddedSecret } from "../../src/embedded/secrets.ts";
import { startProcess } from "../support/process.js";
import { useTempFolders } from "../support/temp-folder.ts";

const tempFolder = useTempFolders();
const twenty = (attempt) => Promise.all(Array.from({ length: 20 }, attempt));
const mode = (path) => statSync(path).mode & 0o777;

test("of twenty contenders for the lock of a killed process, exactly one gets it", async () => {
  const folder = tempFolder();
  const hold = `(await import("./dist/embedded/lock.js")).tryLock(process.argv[1]).then(console.log)`;
  for (let round = 0; round < 5; round++) {
    const holder = await startProcess(
      process.execPath,
      ["--input-type=module", "-e", hold, folder],
      {
        isReady: () => true,
      },
    );
    expect(await tryLock(folder)).toBeUndefined();
    await holder.kill();

    const winners = (await twenty(() => tryLock(folder))).filter(Boolean);
    await Promise.all(winners.map((unlock) => unlock()));
    expect(winners).toHaveLength(1);
  }
});

test("twenty callers at once get one secret, in a private folder that git ignores", async () => {
  const dataDir = join(tempFolder(), "data");
  const secrets = await twenty(() => embeddedSecret(dataDir, "admin-key"));

  expect(new Set(secrets)).toEqual(
    new Set([readFileSync(join(dataDir, "admin-key"), "utf8").trim()]),
  );
  expect(await embeddedSecret(dataDir, "jwt-secret")).not.toBe(secrets[0]);
  expect([mode(dataDir), mode(join(dataDir, "admin-key"))]).toEqual([0o700, 0o600]);
  expect(readFileSync(join(dataDir, ".gitignore"), "utf8")).toBe("*\n");
});

test("a folder that already holds other things is not hidden from git", async () => {
  const dataDir = tempFolder();
  mkdirSync(join(dataDir, "src"));
  await embeddedSecret(dataDir, "admin-key");
  expect(readdirSync(dataDir)).not.toContain(".gitignore");
});

test("an emptied secret file is refused, not taken for a key", async () => {
  const dataDir = tempFolder();
  writeFileSync(join(dataDir, "admin-key"), "\n");
  await expect(embeddedSecret(dataDir, "admin-key")).rejects.toThrow("32 or more");
});

test("a data folder that is a file is refused by the setting's name", async () => {
  const file = join(tempFolder(), "file");
  writeFileSync(file, "");
  await expect(embeddedSecret(file, "admin-key")).rejects.toThrow("COUPOND_DATA_DIR");
});
