import { expect, test } from "@jest/globals";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createActiveKeys } from "../../src/services/keys/active-keys.ts";

const KEY = { id: "key_1", name: "Till", role: "SERVICE", digest: "digest" };

test("a read that hangs holds up no later one, and its late answer revives no revoked key", async () => {
  const hung = {};
  const answers = [new Promise((resolve) => (hung.answer = resolve)), { rows: [] }, { rows: [] }];
  const keys = createActiveKeys({ query: async () => answers.shift() });

  const first = keys.refresh();
  await nextTurn();
  await keys.refresh();
  hung.answer({ rows: [KEY] });
  await first;
  await expect(async () => keys.find("digest")).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});
