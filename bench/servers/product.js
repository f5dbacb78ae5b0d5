import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAIN, startServer } from "../../test/support/server.js";
import { CREATE, EVENTS } from "../operations.js";
import { call } from "./client.js";
import { ADMIN_KEY, JWT_SECRET, SERVICE_KEY } from "../../test/support/credentials.js";
import { withStorage } from "./storage.js";

const CREATED_AT_ONCE = 20;
const NO_SUCH_COUPON = `cpn_${"0".repeat(25)}`;

export async function launchProduct({ profile }, env) {
  const folder = profile && (await mkdtemp(join(tmpdir(), "coupond-profile-")));
  const flags = folder ? ["--cpu-prof", `--cpu-prof-dir=${folder}`] : [];
  const server = await startServer(
    {
      COUPOND_ADMIN_KEYS: ADMIN_KEY,
      COUPOND_SERVICE_KEYS: SERVICE_KEY,
      COUPOND_JWT_SECRET: JWT_SECRET,
      ...env,
    },
    { command: [process.execPath, ...flags, MAIN] },
  );
  return {
    pid: server.pid,
    url: new URL("/graphql", server.url).href,
    async stop() {
      await server.stop();
      if (folder) console.error(`profiles, one for each thread: ${folder}`);
    },
  };
}

/** Lends `work` new coupond processes on an empty database, with default settings but for `env`. */
export function withProduct(bench, { env, instanceCount = 1, ...options }, work) {
  return withStorage(bench, options, async (storage) => {
    const instances = [];
    try {
      while (instances.length < instanceCount) {
        instances.push(await launchProduct(bench, { ...storage.env, ...env }));
      }
      const send = (...operation) => call(instances[0].url, ...operation);
      return await work({
        ...storage,
        instances,
        call: send,
        createCoupons: (count, input) => createCoupons(send, count, input),
        settle: () => numberEvents(send),
      });
    } finally {
      await Promise.all(instances.map((instance) => instance.stop()));
    }
  });
}

async function createCoupons(send, count, overrides) {
  const input = { name: "Rush", visibility: "PUBLIC", discount: { percentOff: 15 }, ...overrides };
  const ids = [];
  while (ids.length < count) {
    const length = Math.min(CREATED_AT_ONCE, count - ids.length);
    const made = await Promise.all(
      Array.from({ length }, () => send(CREATE, { input }, ADMIN_KEY)),
    );
    ids.push(...made.map(({ coupon }) => coupon.id));
  }
  return ids;
}

/** To finish a page that nothing can fill, coupond has to number all that is in its outbox. */
async function numberEvents(send) {
  let page;
  do {
    page = await send(EVENTS, { first: 1, couponId: NO_SUCH_COUPON });
  } while (page.pageInfo.hasNextPage);
}
