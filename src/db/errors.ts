import { Contention, Fault, unavailable } from "../domain/fault.ts";
import { Prisma } from "./generated/client.ts";

/** Lock timeout, deadlock, serialisation failure, unique violation: a rival got there first. */
const CONTENTION = new Set(["55P03", "40P01", "40001", "23505"]);

/** Connection, read-only standby, sign-in, missing database, resources, shutdown or timeout, I/O. */
const OUTAGE_CLASSES = new Set(["08", "25", "28", "3D", "53", "57", "58"]);

interface AdapterError {
  cause?: { originalCode?: string };
  meta?: { driverAdapterError?: AdapterError };
}

/** Sorts a failure into contention, an outage, or a bug, which is passed on as it is. */
export function rethrow(error: unknown): never {
  const bugs = [TypeError, RangeError, Prisma.PrismaClientValidationError];
  if ([Fault, Contention, ...bugs].some((known) => error instanceof known)) throw error;

  const { meta, cause } = error as AdapterError;
  const sqlState = (meta?.driverAdapterError?.cause ?? cause)?.originalCode;
  if (sqlState && CONTENTION.has(sqlState)) throw new Contention(sqlState, { cause: error });
  // Without a SQLSTATE the server never answered, so the fate of a commit is unknown.
  if (!sqlState || OUTAGE_CLASSES.has(sqlState.slice(0, 2)))
    throw unavailable("The database", error);
  throw error;
}
