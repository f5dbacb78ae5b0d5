import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { link, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { OperatorError } from "../domain/fault.ts";
import { prepareDataFolder } from "./folder.ts";

/** The secret kept in `<dataDir>/<name>`, which is made at random the first time. */
export async function embeddedSecret(
  dataDir: string,
  name: "admin-key" | "jwt-secret",
): Promise<string> {
  const file = join(dataDir, name);
  await prepareDataFolder(dataDir);
  if (!existsSync(file)) await createSecret(file);

  const text = await readFile(file, "utf8").catch((error: Error) => {
    throw new OperatorError(`COUPOND_DATA_DIR: ${error.message}`);
  });
  if (!/^[\x21-\x7e]{32,}$/.test(text.trim())) {
    throw new OperatorError(
      `${file} must hold 32 or more ASCII characters. Delete it to have a new secret made`,
    );
  }
  return text.trim();
}

/** A link appears whole or not at all, and never replaces a file, so the first writer wins. */
async function createSecret(file: string): Promise<void> {
  const draft = `${file}.${randomBytes(6).toString("hex")}`;
  await writeFile(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
  try {
    await link(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    await rm(draft);
  }
}
