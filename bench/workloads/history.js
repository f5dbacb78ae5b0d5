// One trial fills a database, and runs the probes of every chosen workload at two sizes.
import assert from "node:assert/strict";
import { BULK_SIZE, claimAll, newClaim, PLENTY, seedClaims } from "../load/seed.js";
import { secondsOf, until } from "../load/timing.js";
import { CANCEL, CLAIMS, order, PAUSE, RESERVE } from "../operations.js";
import { ADMIN_KEY } from "../../test/support/credentials.js";
import { formatNumber } from "../report/tables.js";
import { withProduct } from "../servers/product.js";
import { peakResidentMb, residentMb } from "../servers/usage.js";
import { ratio, target } from "./target.js";

export const SMALL = 1000;
export const FEW = 5;
export const PAGE = 20;
export const WALLET = { userId: "regular", size: 20 };
export const SEEDING = "Seed through claimCoupons";

const CLAIMS_PER_COUPON = 200;

const DATA_TABLES = `
  SELECT string_agg(tablename, ', ') AS tables FROM pg_tables WHERE schemaname = 'public'
    AND tablename NOT IN ('_prisma_migrations', 'storage_format', 'event_feed', 'event_consumers')`;

export const atSize = (label, size) => `${label}, at ${size.toLocaleString("en")} claims`;

/** The rows that filters look for. They are the oldest, so a list that scans reaches them last. */
async function seedRareRows(server) {
  const [rareId] = await server.createCoupons(1, PLENTY);
  const [expiringId] = await server.createCoupons(1, { ...PLENTY, claimLifetimeSeconds: 1 });
  const claimFew = (couponId) =>
    claimAll(
      server,
      Array.from({ length: FEW }, () => newClaim(couponId)),
    );
  await claimFew(expiringId);
  const expiredAt = Date.now() + 1000;
  for (const id of await claimFew(rareId)) await server.call(CANCEL, { id });
  for (const id of await claimFew(rareId)) await server.call(RESERVE, { id, order: order(id) });
  for (const id of await server.createCoupons(FEW, PLENTY)) {
    await server.call(PAUSE, { id }, ADMIN_KEY);
  }
  const walletCoupons = await server.createCoupons(WALLET.size, PLENTY);
  await claimAll(
    server,
    walletCoupons.map((id) => newClaim(id, WALLET.userId)),
  );
  await until(() => Date.now() > expiredAt, "claims to expire");
  return rareId;
}

/** The peak of the last fifth of the samples, against that of the second, when the heap is warm. */
function growth(samples) {
  const peak = (fifth) =>
    Math.max(...samples.filter((_, index) => Math.floor((5 * index) / samples.length) === fifth));
  return peak(4) / peak(1);
}

async function seed(server, size) {
  const [{ pid }] = server.instances;
  const rareId = await seedRareRows(server);
  await server.createCoupons(Math.floor(size / CLAIMS_PER_COUPON), PLENTY);
  const [couponId] = await server.createCoupons(1, PLENTY);
  const memory = [];
  let lastPage;
  const seconds = await secondsOf(async () => {
    // Lists run newest first, so the cursor of the last page is known once that page is full.
    await seedClaims(server, couponId, PAGE + 1);
    const { pageInfo } = await server.call(CLAIMS, { couponId, first: 1 });
    lastPage = { couponId, after: pageInfo.endCursor };
    await seedClaims(server, couponId, size - PAGE - 1, () => memory.push(residentMb(pid)));
    await server.settle();
  });
  const countClaims = async () =>
    (await server.sql("SELECT count(*) FROM claims WHERE coupon_id = $1", [couponId]))[0].count;
  const [{ bytes }] = await server.sql("SELECT pg_database_size(current_database()) AS bytes");
  const note = `${formatNumber(bytes / size)} bytes on disk for each`;
  const figure = { table: "job", label: SEEDING, note, bounded: true, seconds, count: size };
  const figures = [{ ...figure, rss: peakResidentMb(pid), growth: growth(memory) }];
  assert.equal(await countClaims(), size);
  return { figures, data: { couponId, rareId, lastPage, countClaims } };
}

async function runProbes(probes, server, data, size) {
  const figures = [];
  for (const { name, run } of probes) {
    const figure = await run(server, data).catch((error) => {
      throw new Error(`${atSize(name, size)}: ${error.message}`);
    });
    figures.push({ ...figure, label: atSize(name, size) });
  }
  return figures;
}

async function run({ probes, claims }, server) {
  const large = await seed(server, claims);
  const rehearsed = probes.filter(({ rehearse }) => rehearse);
  await runProbes(rehearsed, server, large.data, claims);
  const atLarge = await runProbes(probes, server, large.data, claims);

  // The small size comes second, in the same process, so that a cold JIT cannot flatter the ratio.
  await server.settle();
  const [{ tables }] = await server.sql(DATA_TABLES);
  await server.sql(`TRUNCATE ${tables}`);
  const small = await seed(server, SMALL);
  const atSmall = await runProbes(probes, server, small.data, SMALL);
  return [...large.figures, ...atSmall.flatMap((figure, index) => [figure, atLarge[index]])];
}

/** Fewer would leave a fifth of the seeding without a memory sample. */
export const FEWEST_CLAIMS = 5 * BULK_SIZE;

export const history = {
  name: "A long history",
  run: (bench) => withProduct(bench, {}, (server) => run(bench, server)),
};

/** Targets that hold each probe's time at the large size to a multiple of that at the small one. */
export const staysWithin = (multiple, probes, claims) =>
  probes.map(({ name }) => {
    const [large, small] = [atSize(name, claims), atSize(name, SMALL)];
    return target(`${large}: p50 against 1,000`, ratio("p50", large, small), "at most", multiple);
  });
