import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { PrismaClient } from "./generated/client.ts";

export type Models = Pick<PrismaClient, "coupon">;

type Run = (query: pg.QueryConfig) => Promise<pg.QueryResult>;

/** Runs Prisma calls through `run`, and so inside the transaction that it belongs to. */
export type WithPrisma = <Value>(
  run: Run,
  work: (prisma: Models) => Promise<Value>,
) => Promise<Value>;

/**
 * Prisma's own transactions hide their connection, so they can neither share it with prepared
 * statements nor discard it after a failover. Here a client is lent to one transaction at a time.
 */
export function createPrismaLender(schema: string | undefined): WithPrisma {
  const idle: { prisma: PrismaClient; run: Run }[] = [];

  function createClient(run: Run): (typeof idle)[number] {
    // The adapter takes nothing but a Pool. This one never connects.
    const pool = Object.assign(new pg.Pool(), {
      query: (query: pg.QueryConfig) => lent.run(query),
    });
    const lent = { run, prisma: new PrismaClient({ adapter: new PrismaPg(pool, { schema }) }) };
    return lent;
  }

  return async (run, work) => {
    const lent = idle.pop() ?? createClient(run);
    // Prisma would wrap the error, and callers need to know what kind it is.
    let failure: unknown;
    lent.run = (query) => run(query).catch((error: unknown) => Promise.reject((failure = error)));
    try {
      return await work(lent.prisma);
    } catch (error) {
      throw failure ?? error;
    } finally {
      idle.push(lent);
    }
  };
}
