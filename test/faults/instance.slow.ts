import { describe, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { whileLocked, waitingForLocks } from "../support/row-lock.ts";
import { rushThrough } from "./rush.ts";

/** Ends the first server in mid-rush by `end`, and starts another in its place. */
function replaceInMidRush(app, end) {
  return rushThrough(app, async (setbacks) => {
    await end(app.servers[0]);
    await eventually(() => setbacks.has("no answer"));
    app.servers[0] = await app.start();
  });
}

describe("two instances on PostgreSQL", () => {
  const app = useApp({ instances: 2, env: PATIENT });

  test("kill -9 of one in mid-rush loses no claim and doubles none", async () => {
    expect(await replaceInMidRush(app, (server) => server.kill())).toEqual(new Set(["no answer"]));
  });

  test("SIGTERM in mid-rush ends one cleanly, and fails no request that it took", async () => {
    const stop = async (server) => expect(await server.stop()).toEqual({ code: 0, signal: null });
    expect(await replaceInMidRush(app, stop)).toEqual(new Set(["no answer"]));
  });

  test("after SIGTERM no connection is taken, and a claim in flight still gets its yes", async () => {
    const [{ id }, server] = await Promise.all([app.newCoupon(), app.start()]);
    const { claimed } = await whileLocked(app, id, async () => {
      const claimed = app.on(server).user("ann").claimCoupon({ couponId: id });
      await eventually(() => waitingForLocks(app));
      void server.stop();
      await eventually(() => send(`${server.url}/healthz`).then(() => false, Boolean));
      return { claimed };
    });
    expect(await claimed).toMatchObject({ __typename: "ClaimSuccess" });
    expect(await server.exited).toEqual({ code: 0, signal: null });
  });
});

describe("the embedded database", () => {
  const app = useApp({ env: { DATABASE_URL: undefined } });

  test("kill -9 in mid-rush loses no claim and doubles none", async () => {
    expect(await replaceInMidRush(app, (server) => server.kill())).toEqual(new Set(["no answer"]));
  });
});
