import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STAMPS = "dist/.stamps";

function filesUnder(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

function digest(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesUnder)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/** Runs a build step, unless its output is there and was made from the same inputs. */
export async function step({ name, inputs, output, run }) {
  const stamp = join(STAMPS, name);
  const current = digest(["package-lock.json", "scripts", ...inputs]);
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, "utf8") === current) return;

  console.error(`Building the ${name}`);
  rmSync(stamp, { force: true });
  await run();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, current);
}
