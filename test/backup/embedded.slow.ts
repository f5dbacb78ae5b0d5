import { expect, test } from "@jest/globals";
import { join } from "node:path";
import { useApp } from "../support/app.ts";
import { freshDatabase } from "../support/database.ts";
import { outcome } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";
import { useTempFolders } from "../support/temp-folder.ts";
import { unpackFirstRelease } from "../upgrade/released-data.ts";
import { succeed } from "./compare.ts";

requires("postgres");
const tempFolder = useTempFolders();
let firstQuestions;
const app = useApp({
  env() {
    const folder = tempFolder();
    firstQuestions = unpackFirstRelease("embedded", folder).answers.map(({ query }) => query);
    return { DATABASE_URL: undefined, COUPOND_DATA_DIR: join(folder, "data") };
  },
});

/** Uses what 0.1.0 did not have, and returns the documents that read it. */
async function writeLaterHistory() {
  const { admin, service } = app;
  const editor = await admin.createKey({ name: "Zoë", role: "EDITOR" });
  const leaver = await admin.createKey({ name: "Leaver", role: "ADMIN" });
  const { id: couponId } = await app.newCoupon({
    discount: { amountOff: 100, currency: "USD" },
    periodLimits: [{ max: 5, per: "MONTH" }],
    budgets: [{ amount: 250, currency: "USD" }],
  });
  const { id: gifts } = await app.newCoupon({ handsOutCodes: true });
  const use = (code) => ({
    code,
    userId: code,
    order: { id: code, subtotal: 900, currency: "USD" },
  });
  const results = [
    await app.bearer(editor.secret).addCodes({ couponId, codes: ["AAA", "BBB", "CCC", "DDD"] }),
    await admin.generateCodes({ couponId: gifts, count: 3 }),
    await admin.revokeCodes({ couponId, codes: ["DDD"] }),
    await service.redeemCode(use("AAA")),
    await service.reserveCode(use("BBB")),
    await service.claimCoupon({ couponId: gifts, userId: "forgotten" }),
    await admin.eraseUser({ userId: "forgotten" }),
    await admin.revokeKey({ id: leaver.key.id }),
  ];
  expect(new Set(results.map(outcome))).toEqual(new Set(["OK"]));

  const STATS =
    "claims cancellations redemptions reversals amounts { currency amountOff refunded }";
  const [from, to] = [-1, 1].map((days) => new Date(Date.now() + days * 86_400_000).toISOString());
  const questions = [
    `{ coupons { nodes { available periodLimits { max per } budgets { spent held remaining }
       pool { total unused } codes { nodes { code status batchId claim { id poolCode userId } } }
       stats { ${STATS} } timeline(from: "${from}", to: "${to}", step: DAY) { start stats { ${STATS} } } } } }`,
    '{ coupons(search: "EDIT") { nodes { id } } }',
    '{ claims(orderId: "voided") { nodes { id } } }',
    "{ events(first: 1000) { edges { cursor node { actorName } } } }",
    "{ keys { id name role createdAt revokedAt } }",
    ...["AAA", "CCC", "DDD"].map(
      (code) => `{ checkCode(code: "${code}", userId: "new",
        order: { id: "new", subtotal: 900, currency: "USD" }) { reason } }`,
    ),
  ];
  return { questions, secrets: [editor.secret, leaver.secret] };
}

test("from the embedded database to PostgreSQL and back, every query has the same answer", async () => {
  const later = await writeLaterHistory();
  async function answersOf(server) {
    const { admin, bearer } = app.on(server);
    const answers = [];
    for (const query of [...firstQuestions, ...later.questions]) {
      answers.push({ query, answer: await admin.query(query) });
    }
    const signIns = later.secrets.map((secret) => bearer(secret).post("{ viewer { name } }"));
    expect((await Promise.all(signIns)).map(({ status }) => status)).toEqual([200, 401]);
    return answers;
  }

  const file = join(tempFolder(), "coupond.backup");
  await succeed(["backup", file], app.env);
  const expected = await answersOf(app.servers[0]);
  expect((await app.cli(["restore", file])).stderr).toContain("Another coupond is using");
  await succeed(["verify"], app.env);
  await app.servers[0].stop();

  for (const env of [
    { DATABASE_URL: await freshDatabase() },
    { COUPOND_DATA_DIR: join(tempFolder(), "new") },
  ]) {
    await succeed(["restore", file], env);
    const server = await app.start(env);
    expect(await answersOf(server)).toEqual(expected);
    await succeed(["backup", file], env);
    const { service } = app.on(server);
    expect(outcome(await service.claimCode({ code: "CCC", userId: "new" }))).toBe("OK");
    expect(await succeed(["verify"], env)).toContain("no mismatches");
    await server.stop();
  }
});
