import pg from "pg";
import { Contention, Fault, LockTimeout, Rejection, unavailable } from "../domain/fault.ts";

/** Lock not available, and deadlock. */
export const LOCK_TIMEOUTS = new Set(["55P03", "40P01"]);
/** A failed guard, and a unique violation: a concurrent writer got there first. */
const LOST_RACES = new Set(["40001", "23505"]);
/** Bad data, a constraint, a trigger, a program limit, an exception raised in PL/pgSQL. */
const REJECTION_CLASSES = new Set(["22", "23", "27", "54", "P0"]);
/** A missing column, function or privilege. */
const MISTAKE_CLASS = "42";
const NO_SUCH_STATEMENT = "26000";
const INSUFFICIENT_PRIVILEGE = "42501";

/** A pooler has moved the connection to a session that lacks a prepared statement. */
export class StatementLost extends Error {}

/**
 * Says what a failure of the driver means. Only the codes named here are known to roll back. Any
 * other may have come after the commit, as a pooler's XX000 does, so its work is never run again.
 */
export function classify(error: unknown): Error {
  if (!(error instanceof pg.DatabaseError)) return unavailable("The database", error);
  const { code = "", message } = error;
  if (LOCK_TIMEOUTS.has(code)) return new LockTimeout(message, { cause: error });
  if (LOST_RACES.has(code)) return new Contention(message, { cause: error });
  if (REJECTION_CLASSES.has(code.slice(0, 2))) return new Rejection(message, { cause: error });
  if (code === NO_SUCH_STATEMENT) return new StatementLost(message, { cause: error });
  return code.startsWith(MISTAKE_CLASS) ? error : unavailable("The database", error);
}

export function isUnavailable(error: unknown): boolean {
  return error instanceof Fault && error.code === "UNAVAILABLE";
}

export function lacksPrivilege(error: unknown): error is Error {
  return error instanceof pg.DatabaseError && error.code === INSUFFICIENT_PRIVILEGE;
}
