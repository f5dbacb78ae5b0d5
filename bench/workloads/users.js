// Workloads that erase and export one user, beside a short history and a long one.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { ADMIN_KEY } from "../../test/support/credentials.js";
import { runCli } from "../../test/support/server.js";
import { claimAll, newClaim, PLENTY } from "../load/seed.js";
import { MOST_CALLS, timeCalls } from "../load/timing.js";
import { FEW, history, staysWithin, WALLET } from "./history.js";

const ERASE = `mutation Erase($userId: String!) {
  eraseUser(userId: $userId) {
    ... on ChangeSuccess { changed hasMore }
    ... on MutationError { code message }
  }
}`;

const erasure = {
  name: `Erase a user with ${FEW} claims`,
  // Not rehearsed, since the claims that it voids would be in the lists that earlier probes count.
  async run(server) {
    const userIds = Array.from({ length: MOST_CALLS }, () => randomUUID());
    for (const couponId of await server.createCoupons(FEW, PLENTY)) {
      await claimAll(
        server,
        userIds.map((userId) => newClaim(couponId, userId)),
      );
    }
    await server.settle();
    const times = await timeCalls(async (index) => {
      const result = await server.call(ERASE, { userId: userIds[index] }, ADMIN_KEY);
      assert.deepEqual(result, { changed: FEW, hasMore: false });
    });
    return { table: "latency", ...times };
  },
};

const userExport = {
  name: "coupond export --user",
  async run({ env }) {
    const times = await timeCalls(async () => {
      const { code, stdout, stderr } = await runCli(["export", "--user", WALLET.userId], env);
      assert.equal(code, 0, stderr);
      const { claims, events } = JSON.parse(stdout);
      assert.deepEqual([claims.length, events.length], [WALLET.size, WALLET.size]);
    });
    return { table: "latency", ...times };
  },
};

const probes = [erasure, userExport];

export const USER_WORKLOADS = {
  users: {
    trials: [history],
    probes,
    targets: ({ claims }) => staysWithin(2, probes, claims),
  },
};
