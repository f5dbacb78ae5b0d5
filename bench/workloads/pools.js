// Pools of as many codes as `--claims` says: filling them, and using them when fresh and when spent.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MAIN } from "../../test/support/server.js";
import { measure, warmUp } from "../load/measure.js";
import { couponsInRush } from "../load/scenarios.js";
import { claimOne, PLENTY } from "../load/seed.js";
import { MOST_CALLS, timeCalls } from "../load/timing.js";
import { CHECK_CODE } from "../operations.js";
import { formatNumber } from "../report/tables.js";
import { withProduct } from "../servers/product.js";
import { withFolder } from "../servers/storage.js";
import { timeCommand } from "./commands.js";
import { ratio, target } from "./target.js";

const GENERATE = "coupond codes generate";
const IMPORT = "coupond codes import";
const PLAIN = "Claims on a coupon with no pool";
const MEANWHILE = "Claims on a coupon while its codes are generated";
const HAND_OUT = "Claims that hand out a code";
const LOOK_UP_ONE = "Look up a pool code";
const HAND_OUT_ONE = "Hand out a pool code";
const [FRESH, SPENT] = ["fresh pool", "pool 99% used"];

/** More than any server hands out in a second. */
const CODES_PER_SECOND = 25_000;

async function poolSize(server, couponId) {
  const [{ pool }] = await server.sql("SELECT pool FROM coupons WHERE id = $1", [couponId]);
  return pool?.total ?? 0;
}

/** Times a command that has to leave `count` codes in the pool. */
async function fill(server, count, command, couponId, ...args) {
  const figure = await timeCommand(server, ["codes", command, couponId, ...args]);
  assert.equal(await poolSize(server, couponId), count);
  return { ...figure, count };
}

const generate = (server, couponId, count) =>
  fill(server, count, "generate", couponId, "--count", count);

const importList = (server, couponId, count) =>
  withFolder(async (folder) => {
    const path = join(folder, "codes.csv");
    const rows = randomBytes(8 * count)
      .toString("hex")
      .replace(/.{16}/g, "$&,Active\n");
    await writeFile(path, `Code,Status\n${rows}`);
    return fill(server, count, "import", couponId, path);
  });

async function timeUse(server, { typed, handedOut }, state) {
  const unused = await server.sql(
    "SELECT code FROM pool_codes WHERE coupon_id = $1 AND position % 100 = 0 LIMIT $2",
    [typed, MOST_CALLS],
  );
  async function lookUp(n) {
    const { code } = unused[n % unused.length];
    assert((await server.call(CHECK_CODE, { code, userId: "shopper" })).usable);
  }
  const figures = [];
  for (const [name, send] of [
    [LOOK_UP_ONE, lookUp],
    [HAND_OUT_ONE, () => claimOne(server, handedOut)],
  ]) {
    await timeCalls(send); // To warm up.
    figures.push({ table: "latency", label: `${name}, ${state}`, ...(await timeCalls(send)) });
  }
  return figures;
}

/** By SQL, since a million real claims would double the run. Typed codes go here and there, others in order. */
async function spend(server, { typed, handedOut }, size) {
  const through = size - Math.max(Math.ceil(size / 100), 2 * MOST_CALLS);
  await server.sql(
    `UPDATE pool_codes SET claim_id = 'clm_' || lpad(position::text, 25, '0')
     WHERE coupon_id = $1 AND position % 100 <> 0 OR coupon_id = $2 AND position <= $3`,
    [typed, handedOut, through],
  );
  await server.sql(
    `UPDATE coupons SET version = version + 1, pool = pool || CASE id
       WHEN $1 THEN jsonb_build_object('unused', $4::int / 100)
       ELSE jsonb_build_object('unused', $4::int - $3::int, 'handedOutThrough', $3::int) END
     WHERE id IN ($1, $2)`,
    [typed, handedOut, through, size],
  );
}

async function fillAndUse({ claims: size }, server) {
  const [typed] = await server.createCoupons(1, PLENTY);
  const [handedOut] = await server.createCoupons(1, { ...PLENTY, handsOutCodes: true });
  const pools = { typed, handedOut };
  const figures = [
    { label: GENERATE, ...(await generate(server, handedOut, size)) },
    { label: IMPORT, ...(await importList(server, typed, size)) },
    ...(await timeUse(server, pools, FRESH)),
  ];
  await spend(server, pools, size);
  return [...figures, ...(await timeUse(server, pools, SPENT))];
}

/** The command is given more than it can finish, so that it runs for the whole of the turn. */
async function whileGenerating(bench, server, load) {
  const [couponId] = load.items();
  const args = [MAIN, "codes", "generate", couponId, "--count", 100_000_000];
  const child = spawn(process.execPath, args, {
    env: server.env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const closed = once(child, "close");
  try {
    while (child.exitCode === null && (await poolSize(server, couponId)) === 0) await sleep(50);
    const before = await poolSize(server, couponId);
    const figure = await measure(bench, { ...server, settle: undefined }, load);
    assert.equal(child.exitCode, null, "The command ended early");
    const rate = ((await poolSize(server, couponId)) - before) / figure.seconds;
    return { ...figure, note: `${formatNumber(rate)} codes a second` };
  } finally {
    child.kill();
    await closed;
  }
}

async function rushes(bench, server) {
  const plain = await couponsInRush(1)(server);
  const handOut = await couponsInRush(1, { handsOutCodes: true })(server);
  await generate(server, handOut.items()[0], 2 * bench.seconds * CODES_PER_SECOND);
  for (const load of [plain, handOut]) await warmUp(bench, server, load);
  const figures = [
    { label: HAND_OUT, ...(await measure(bench, server, handOut)) },
    { label: PLAIN, ...(await measure(bench, server, plain)) },
  ];
  await server.settle();
  figures.push({ label: MEANWHILE, ...(await whileGenerating(bench, server, plain)) });
  return figures.map((figure) => ({ ...figure, table: "load", bounded: true }));
}

const trial = (name, work) => ({
  name,
  run: (bench) => withProduct(bench, {}, (server) => work(bench, server)),
});

const perSecond = (label) => (figures) => figures.get(label)?.count / figures.get(label)?.seconds;

export const POOL_WORKLOADS = {
  pools: {
    trials: [trial("Fill and use pools", fillAndUse), trial("Pools in a rush", rushes)],
    targets: [
      ...[GENERATE, IMPORT].map((job) =>
        target(job, perSecond(job), "at least", 50_000, " a second"),
      ),
      target(`${MEANWHILE}, against none`, ratio("rate", MEANWHILE, PLAIN), "at least", 0.5),
      target(`${HAND_OUT}, against plain ones`, ratio("rate", HAND_OUT, PLAIN), "at least", 0.6),
      ...[LOOK_UP_ONE, HAND_OUT_ONE].map((name) =>
        target(
          `${name}: ${SPENT}, against a fresh one`,
          ratio("p50", `${name}, ${SPENT}`, `${name}, ${FRESH}`),
          "at most",
          1.5,
        ),
      ),
    ],
  },
};
