import { afterAll, describe, expect, test } from "@jest/globals";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { endpointOf, findTarget } from "../../src/cli/drill/target.ts";
import { useApp } from "../support/app.ts";
import { SERVICE_KEY } from "../support/credentials.js";
import { MAIN, runCli } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";

const SMALL = ["--users", "100", "--quantity", "40", "--connections", "8"];
const tempFolder = useTempFolders();

/** Starts a long drill, sends it Ctrl-C once `isUnderWay`, and resolves with its exit code. */
async function interruptDrill(urls, env, isUnderWay) {
  const args = [MAIN, "drill", ...urls, "--users", "200000"];
  const child = spawn(process.execPath, args, { env, stdio: "ignore" });
  const ended = once(child, "exit");
  while (child.exitCode === null && !(await isUnderWay())) await sleep(50);
  child.kill("SIGINT");
  return (await ended)[0];
}

describe("against a service", () => {
  const app = useApp();
  const latestCoupon = async () => (await app.admin.coupons({ first: 1 })).nodes[0];
  const proxies = [];
  afterAll(() => proxies.forEach((proxy) => proxy.close()));

  /** Stands before the service. `tamper` gets the variables of one field, and gives its result. */
  async function proxy(field, tamper) {
    const server = createServer(async (request, response) => {
      const { query, variables } = JSON.parse(await text(request));
      const forward = async (changes = {}) =>
        (await app.admin.query(query, { ...variables, ...changes })).result;
      try {
        const result = await (query.includes(field) ? tamper(forward, variables) : forward());
        response.end(JSON.stringify({ data: { result } }));
      } catch ({ code, message }) {
        response.end(JSON.stringify({ errors: [{ message, extensions: { code } }] }));
      }
    });
    proxies.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${server.address().port}`;
  }

  async function drill(...urls) {
    const { code, stdout } = await app.cli(["drill", ...urls, ...SMALL, "--json"]);
    return { code, ...JSON.parse(stdout) };
  }

  test("it shares the load between URLs, counts what the rows hold, and archives", async () => {
    let proxied = 0;
    const second = await proxy("claimCoupon", (forward) => (proxied++, forward()));
    const verdict = await drill(`${app.url}/graphql`, second);

    expect(verdict).toMatchObject({ code: 0, ok: true, requests: 120, outcomes: { CLAIMED: 40 } });
    expect(verdict.promises.map(({ held }) => held)).toEqual([true, true, true, true, true]);
    expect(Math.abs(2 * proxied - (120 + 40 + verdict.outcomes.REPLAYED))).toBeLessThanOrEqual(1);
    expect(await app.claimRows(verdict.couponId)).toBe(40);
    expect(await latestCoupon()).toMatchObject({ visibility: "PRIVATE", status: "ARCHIVED" });
  });

  test("it does not vouch for SOLD_OUT when the stock never ran out", async () => {
    const { code, stdout } = await app.cli(["drill", app.url, "--users", "5", "--quantity", "9"]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/untested +Never too few/)]);
    expect(stdout).toContain("Not checked: that claims survive a crash");
  });

  const widened =
    (more) =>
    (forward, { input }) =>
      forward({ input: { ...input, ...more } });
  const forOneUser =
    (tamper) =>
    (forward, { userId }) =>
      userId === "coupond-drill-1" ? tamper(forward) : forward();

  test.each([
    ["oversells", "Never too many", "createCoupon", widened({ quantity: 41 })],
    ["ignores the limit", "Never too many", "createCoupon", widened({ perUserLimit: 2 })],
    ["holds stock back", "Never too few", "createCoupon", widened({ quantity: 39 })],
    [
      "says SOLD_OUT early",
      "Never too few",
      "claimCoupon",
      forOneUser(() => ({ code: "SOLD_OUT" })),
    ],
    [
      "loses a claim",
      "A yes is durable",
      "claimCoupon",
      forOneUser(() => ({ replayed: false, claim: { id: "lost" } })),
    ],
    ["ignores keys", "A retry is safe", "claimCoupon", (forward) => forward({ key: null })],
    [
      "ignores versions",
      "No lost edit",
      "updateCoupon",
      async (forward, { id, name }) =>
        app.admin.updateCoupon({ id, match: "ANY", patch: { name } }),
    ],
  ])("a server that %s breaks: %s", async (_, promise, field, tamper) => {
    const verdict = await drill(await proxy(field, tamper));
    expect(verdict).toMatchObject({ code: 1, ok: false });
    expect(verdict.promises).toContainEqual(expect.objectContaining({ promise, held: false }));
  });

  const fail = (code) => Promise.reject({ code, message: "planted" });

  test("answers that are lost on the way are retried, and break nothing", async () => {
    let n = 0;
    const lossy = async (forward) => {
      const result = await forward();
      return ++n % 7 === 0 ? fail("UNAVAILABLE") : result;
    };
    const verdict = await drill(await proxy("claimCoupon", lossy));
    expect(verdict).toMatchObject({ code: 0, ok: true });
    expect(verdict.retries).toBeGreaterThan(0);
  });

  test("a drill that fails says why, gives no verdict, and still archives", async () => {
    const url = await proxy(
      "claimCoupon",
      forOneUser(() => fail("INTERNAL_SERVER_ERROR")),
    );
    const { code, stdout, stderr } = await app.cli(["drill", url, ...SMALL]);
    expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining("INTERNAL_SERVER")]);
    expect((await latestCoupon()).status).toBe("ARCHIVED");
  });

  test("Ctrl-C archives too", async () => {
    const selling = async () => (await latestCoupon())?.status === "ACTIVE";
    expect(await interruptDrill([app.url], app.env, selling)).toBe(130);
    expect(await latestCoupon()).toMatchObject({ quantity: 100_000, status: "ARCHIVED" });
  });

  test("a key that is not an admin's, a wrong path and a closed port are each named", async () => {
    const closed = await proxy("", () => {});
    await once(proxies.pop().close(), "close");
    const asService = { COUPOND_ADMIN_KEYS: SERVICE_KEY, COUPOND_SERVICE_KEYS: "" };
    expect((await app.cli(["drill", app.url], asService)).stderr).toContain("FORBIDDEN");
    expect((await app.cli(["drill", `${app.url}/x`])).stderr).toContain(`${app.url}/x/graphql: `);
    expect((await app.cli(["drill", closed])).stderr).toContain("ECONNREFUSED");
  });

  test("with no URL it uses a server of its own, and leaves nothing behind", async () => {
    const TMPDIR = tempFolder();
    const before = await app.count("coupons");
    const { code, stdout } = await app.cli(["drill", ...SMALL], { TMPDIR });
    expect([code, stdout]).toEqual([0, expect.stringContaining("No promise was broken.")]);
    expect([readdirSync(TMPDIR), await app.count("coupons")]).toEqual([[], before]);
  });
});

test("Ctrl-C removes the throwaway server's folder", async () => {
  const TMPDIR = tempFolder();
  const hasData = () => readdirSync(TMPDIR).some((name) => readdirSync(join(TMPDIR, name)).length);
  expect(await interruptDrill([], { TMPDIR }, hasData)).toBe(130);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test.each([
  [["--users", "many"], "users must be a whole number from 1 to 500000"],
  [["--quantity", "0"], "quantity must be a whole number"],
  [["--connections", "1001"], "connections must be a whole number from 1 to 1000"],
  [["not a url"], "must be http or https"],
])("%j is refused", async (args, message) => {
  const { code, stderr } = await runCli(["drill", ...args]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

// These only choose: nothing is sent.
describe("the choice of endpoint and key", () => {
  const EMBEDDED_KEY = "e".repeat(32);
  function embedded() {
    const folder = tempFolder();
    writeFileSync(join(folder, "admin-key"), EMBEDDED_KEY);
    return { COUPOND_ADMIN_KEYS: [], COUPOND_DATA_DIR: folder };
  }

  test.each(["", "/", "/graphql", "/graphql/", "/graphql#key=secret"])(
    "%j leads to the API",
    (end) => {
      expect(endpointOf(`http://localhost/shop${end}`).href).toBe("http://localhost/shop/graphql");
    },
  );

  test("the embedded key is for loopback hosts only", async () => {
    const local = ["http://localhost:1", "http://127.0.0.1:1", "http://[::1]:1"];
    expect((await findTarget(local, embedded())).key).toBe(EMBEDDED_KEY);
    for (const remote of ["http://127.0.0.1.invalid", "http://localhost@shop.invalid"]) {
      await expect(findTarget([...local, remote], embedded())).rejects.toThrow("never leaves");
    }
  });

  test("with no key anywhere, none is made up", async () => {
    const config = { COUPOND_ADMIN_KEYS: [], COUPOND_DATA_DIR: tempFolder() };
    await expect(findTarget(["http://localhost:1"], config)).rejects.toThrow("no admin key");
    expect(readdirSync(config.COUPOND_DATA_DIR)).toEqual([]);
  });
});
