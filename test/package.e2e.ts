// Installs from the npm registry and takes minutes, so it has its own script: `npm run test:package`.
import { afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { linksOf } from "./manual/markdown.ts";
import { newCoupon } from "./support/app.ts";
import { createClient, send } from "./support/client.ts";
import { eventually } from "./support/eventually.ts";
import { runProcess, startProcess } from "./support/process.js";
import { untilReady } from "./support/readiness.ts";
import { startServer } from "./support/server.js";
import { useTempFolders } from "./support/temp-folder.ts";

const TIMEOUT_MS = 600_000;
const tempFolder = useTempFolders();

async function run(cwd, command, ...args) {
  const { code, stdout, stderr } = await runProcess(command, args, { cwd });
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stderr}`);
  return { stdout, stderr };
}

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** The version of each package under `folder`, by its path from there. */
function versionsIn(folder, prefix = "") {
  const modules = join(prefix, "node_modules");
  const list = (path) => (existsSync(join(folder, path)) ? readdirSync(join(folder, path)) : []);
  const paths = list(modules)
    .filter((name) => !name.startsWith("."))
    .map((name) => join(modules, name))
    .flatMap((path) => (/@[^/]+$/.test(path) ? list(path).map((name) => join(path, name)) : path));
  return paths.flatMap((path) => [
    [path, readJson(folder, path, "package.json").version],
    ...versionsIn(folder, path),
  ]);
}

// Both kinds of install start from a clone of the last commit, with nothing installed or built.
let clone, tarball;
beforeAll(async () => {
  clone = tempFolder();
  await run(".", "git", "clone", ".", clone);
  [tarball] = JSON.parse((await run(clone, "npm", "pack", "--json")).stdout);
}, TIMEOUT_MS);

let server;
afterEach(async () => {
  if (!server) return;
  // npx does not pass a signal on through its shell, so signal the group as a terminal does.
  process.kill(-server.pid, "SIGINT");
  await server.exited;
  server = undefined;
});

test("the tarball holds only what runs, and the manual", () => {
  const runs =
    /^(dist\/.+\.(js|css|html|ttf)|(prisma|node_modules)\/.+|schema\.graphql|package\.json|README\.md|LICENSE)$/;
  const manual = /^(docs\/.+\.(md|png|svg)|CHANGELOG\.md)$/;
  const others = tarball.files.filter(({ path }) => !runs.test(path) && !manual.test(path));
  expect(others).toEqual([]);
});

test("the tarball holds all that its README links to", () => {
  const packed = tarball.files.map(({ path }) => join(clone, path));
  const links = linksOf(join(clone, "README.md"));
  expect(links.filter(({ path }) => !packed.includes(path))).toEqual([]);
});

test("the lock file records no download address", () => {
  expect(readFileSync(join(clone, "package-lock.json"), "utf8")).not.toContain('"resolved"');
});

test("packing leaves the checkout as it was", async () => {
  expect((await run(clone, "git", "status", "--porcelain")).stdout).toBe("");
});

describe.each([
  ["a tarball", () => join(clone, tarball.filename)],
  ["a git URL", () => `git+${pathToFileURL(clone)}`],
])("installed from %s", (kind, source) => {
  let cwd, output, versions;
  beforeAll(async () => {
    cwd = tempFolder();
    writeFileSync(join(cwd, "package.json"), "{}");
    output = await run(cwd, "npm", "install", "--engine-strict", source());
    versions = Object.fromEntries(versionsIn(cwd));
  }, TIMEOUT_MS);

  test("`npx coupond serve` issues a coupon with no Prisma CLI or compiler", async () => {
    const tools = /node_modules\/(prisma|typescript|esbuild)$/;
    expect(Object.keys(versions).filter((path) => tools.test(path))).toEqual([]);

    server = await startServer({}, { command: ["npx", "--no", "coupond"], cwd, detached: true });
    const key = readFileSync(join(cwd, ".coupond/admin-key"), "utf8").trim();
    await eventually(() =>
      server.lines.some((line) => line.includes(`${server.url}/console#key=`)),
    );
    expect(server.lines.join()).not.toContain(key);
    const admin = createClient(() => server.url, key);
    const { id } = await newCoupon(admin);
    const result = await admin.claimCoupon({ couponId: id, userId: "user-1" });

    expect(result.claim).toMatchObject({ userId: "user-1", coupon: { id } });
    for (const path of ["console", "console/main.js", "console/main.css", "graphiql/main.js"]) {
      expect((await send(`${server.url}/${path}`)).status).toBe(200);
    }
    const schema = createRequire(join(cwd, "index.js")).resolve("coupond/schema.graphql");
    expect(readFileSync(schema, "utf8")).toContain("claimCoupon");
  });

  test("@prisma/client is the version that generated the client", () => {
    const generated = join(cwd, "node_modules/coupond/dist/db/generated/internal/class.js");
    const { version } = createRequire(generated)("@prisma/client/package.json");
    expect(readFileSync(generated, "utf8")).toContain(`"clientVersion": "${version}"`);
  });

  // npm bundles nothing for a git URL, so there only the direct dependencies are exact.
  if (kind !== "a tarball") return;

  test("npm gives no warning, and finds every dependency's range met", async () => {
    expect(output.stderr.match(/^npm warn.*/gm)).toBeNull();
    expect(await runProcess("npm", ["ls", "--all"], { cwd })).toMatchObject({ code: 0 });
  });

  test("every package, direct or not, is the one in the lock file", () => {
    const locked = Object.entries(readJson(clone, "package-lock.json").packages)
      .filter(([, { dev, devOptional }]) => !dev && !devOptional)
      .map(([path, { version }]) => [join("node_modules/coupond", path), version]);
    expect(versions).toEqual(Object.fromEntries(locked));
  });
});

test(
  "in a fresh clone, `npm start` installs, builds and serves",
  async () => {
    const cwd = tempFolder();
    await run(".", "git", "clone", ".", cwd);
    server = await startProcess("npm", ["start"], {
      cwd,
      detached: true,
      env: { ...process.env, PORT: "0", DATABASE_URL: "" },
      isReady: (line) => line.includes('"msg":"listening"'),
    });
    await untilReady(JSON.parse(server.readyLine));
  },
  TIMEOUT_MS,
);
