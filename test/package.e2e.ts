// Installs from the npm registry and takes minutes, so it has its own script: `npm run test:package`.
import { afterEach, beforeAll, expect, test } from "@jest/globals";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { newCoupon } from "./support/app.ts";
import { createClient, send } from "./support/client.ts";
import { runProcess } from "./support/process.js";
import { startServer } from "./support/server.js";
import { useTempFolders } from "./support/temp-folder.ts";

const TIMEOUT_MS = 600_000;
const tempFolder = useTempFolders();

async function run(cwd, command, ...args) {
  const { code, stdout, stderr } = await runProcess(command, args, { cwd });
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stderr}`);
  return stdout;
}

// Both kinds of install start from a clone of the last commit, with nothing installed or built.
let clone, tarball;
beforeAll(async () => {
  clone = tempFolder();
  await run(".", "git", "clone", ".", clone);
  [tarball] = JSON.parse(await run(clone, "npm", "pack", "--json"));
}, TIMEOUT_MS);

let server;
afterEach(async () => {
  if (!server) return;
  // npx does not pass a signal on through its shell, so signal the group as a terminal does.
  process.kill(-server.pid, "SIGINT");
  await server.exited;
  server = undefined;
});

test("the tarball holds only what runs", () => {
  const runs =
    /^(dist\/.+\.(js|css|html|ttf)|prisma\/.+|schema\.graphql|package\.json|README\.md|LICENSE)$/;
  expect(tarball.files.map(({ path }) => path).filter((path) => !runs.test(path))).toEqual([]);
});

test.each([
  ["a tarball", () => join(clone, tarball.filename)],
  ["a git URL", () => `git+${pathToFileURL(clone)}`],
])(
  "installed from %s, `npx coupond serve` issues a coupon with no Prisma CLI or compiler",
  async (_, source) => {
    const cwd = tempFolder();
    writeFileSync(join(cwd, "package.json"), "{}");
    await run(cwd, "npm", "install", source());
    const tools = ["prisma", "typescript", "esbuild"];
    expect(tools.filter((name) => existsSync(join(cwd, "node_modules", name)))).toEqual([]);

    server = await startServer({}, { command: ["npx", "--no", "coupond"], cwd, detached: true });
    const key = readFileSync(join(cwd, ".coupond/admin-key"), "utf8").trim();
    const admin = createClient(() => server.url, key);
    const { id } = await newCoupon(admin);
    const result = await admin.claimCoupon({ couponId: id, userId: "user-1" });

    expect(result.claim).toMatchObject({ userId: "user-1", coupon: { id } });
    expect((await send(`${server.url}/graphiql/main.js`)).status).toBe(200);
    const schema = createRequire(join(cwd, "index.js")).resolve("coupond/schema.graphql");
    expect(readFileSync(schema, "utf8")).toContain("claimCoupon");
  },
  TIMEOUT_MS,
);
