import DataLoader from "dataloader";
import type { Database } from "../../db/database.ts";
import { readTallies, type OutboxTallies, type StatsQuery } from "../../db/reports/read-stats.ts";
import { LIMITS } from "../../domain/limits.ts";
import { byPeriod, type Tally } from "../../domain/stats.ts";

/** Gives the tallies of each of a query's periods. */
export type StatsLoader = DataLoader<StatsQuery, Tally[][]>;

/**
 * Queries that arrive during a read share the next one. So any number of open consoles take about
 * one connection, and each read starts from what the last one learnt of the outbox.
 */
export function createStatsLoader(db: Database): StatsLoader {
  let known: OutboxTallies = new Map();
  let reading: Promise<unknown> = Promise.resolve();

  async function read(queries: readonly StatsQuery[]): Promise<Tally[][][]> {
    const { tallies, outbox } = await readTallies(db, queries, known);
    known = outbox;
    return queries.map(({ edges }, n) => byPeriod(edges, tallies[n] ?? []));
  }

  return new DataLoader((queries) => (reading = read(queries)), {
    cache: false,
    maxBatchSize: LIMITS.pageSize,
    batchScheduleFn: (dispatch) => setImmediate(() => void reading.then(dispatch, dispatch)),
  });
}
