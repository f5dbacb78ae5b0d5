// Gives package.json the form that the tarball needs while `npm pack` runs, and then restores it.
// It cannot stay that way: npm does not apply `overrides` to bundled packages, so `npm install` in
// a checkout would never finish.
import { copyFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";

const ORIGINAL = "package.json.orig";

if (process.argv[2] === "restore") {
  renameSync(ORIGINAL, "package.json");
} else {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  // After a pack that was interrupted, the original is already aside.
  if (!manifest.bundleDependencies) copyFileSync("package.json", ORIGINAL);
  // npm reads no lock file from a tarball, so only a bundle runs the versions that were tested.
  manifest.bundleDependencies = Object.keys(manifest.dependencies);
  // The tarball is already built, and npm would warn of an install script.
  delete manifest.scripts.prepare;
  writeFileSync("package.json", `${JSON.stringify(manifest, null, 2)}\n`);
}
