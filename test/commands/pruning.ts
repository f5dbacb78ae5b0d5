import { expect } from "@jest/globals";
import { setTimeout as sleep } from "node:timers/promises";
import { pruneStretch } from "../../dist/db/prune.js";
import { findMismatches } from "../../dist/db/verify/find-mismatches.js";
import { CLOCK_TOLERANCE_MS } from "../../dist/domain/snapshot.js";
import { readToEnd } from "../events/follow.ts";
import { openServiceDatabase } from "../support/service-database.ts";

/** As `verify`, on PostgreSQL, without the cost of a process. */
async function mismatchesIn(app) {
  const found = [];
  await findMismatches(app.env.DATABASE_URL, async (_, { pages }) => {
    for await (const page of pages) found.push(...page);
  });
  return found;
}

/** Prunes `limit` events at a time, and verifies after each step. Resolves with the number of steps. */
export async function expectCleanAtEachCut(app, limit) {
  await readToEnd(app.admin);
  await Promise.all(app.servers.map((server) => server.stop()));
  const db = await openServiceDatabase(app);
  try {
    for (let steps = 0, cut = { through: 0 }; ; steps++) {
      cut = await pruneStretch(db, { after: cut.through, before: Date.now(), limit }, false);
      if (!cut) return steps;
      expect({ cut, mismatches: await mismatchesIn(app) }).toEqual({ cut, mismatches: [] });
    }
  } finally {
    await db.close();
  }
}

/** A time that is after every event so far, and before every later one. */
export async function timeBetweenEvents() {
  await sleep(2);
  const time = new Date().toISOString();
  // A predicted claim's time can be this early.
  await sleep(CLOCK_TOLERANCE_MS + 2);
  return time;
}
