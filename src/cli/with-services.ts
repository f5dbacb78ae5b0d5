import { readConfig } from "../config.ts";
import { connectChecked } from "../db/connect-checked.ts";
import { openDatabase } from "../db/database.ts";
import { lacksPrivilege } from "../db/errors.ts";
import { requireCurrentTables } from "../db/migration-history.ts";
import { COMMAND } from "../domain/caller.ts";
import type { Coupon } from "../domain/coupon.ts";
import { Contention, Fault, OperatorError } from "../domain/fault.ts";
import { findCoupon, findCouponByCode } from "../services/coupons/find.ts";
import { createServices, type Services } from "../services/services.ts";
import { createLog } from "../telemetry/log.ts";
import { withDatabaseUrl } from "./storage.ts";

/** Lets a command call the use cases on the server's database, whether or not the server is running. */
export function withServices<Value>(work: (services: Services) => Promise<Value>): Promise<Value> {
  const config = readConfig();
  return withDatabaseUrl(config, async (DATABASE_URL) => {
    const client = await connectChecked(DATABASE_URL, "read");
    await requireCurrentTables(client).finally(() => client.end());

    const log = createLog("silent");
    const COUPOND_POOL_SIZE = config.DATABASE_URL ? config.COUPOND_POOL_SIZE : 1;
    const db = await openDatabase({ ...config, DATABASE_URL, COUPOND_POOL_SIZE }, log);
    try {
      // Commands make no claims, so they need neither the server's strategy nor its Redis.
      return await work(
        createServices({ ...config, COUPOND_STRATEGY: "batch" }, db, undefined, log),
      );
    } catch (error) {
      throw explained(error);
    } finally {
      await db.close();
    }
  });
}

/** The coupon that a command names, by its id or its code. */
export async function couponNamed(services: Services, typed: string): Promise<Coupon> {
  const coupon =
    (await findCoupon(services, COMMAND, typed)) ??
    (await findCouponByCode(services, COMMAND, typed));
  if (coupon) return coupon;
  throw new OperatorError(`No coupon has the id or code ${JSON.stringify(typed)}.`);
}

/** A fault keeps its cause from the API's callers, but whoever runs a command needs to know it. */
function explained(error: unknown): unknown {
  if (lacksPrivilege(error)) {
    return new OperatorError(`DATABASE_URL: ${error.message}. Run this as the service's role.`);
  }
  if (error instanceof Contention) {
    return new OperatorError("The database is busy. Run the same command again.");
  }
  if (!(error instanceof Fault)) return error;
  const { message, cause } = error;
  return new OperatorError(
    cause instanceof Error ? `${message} The cause: ${cause.message}` : message,
  );
}
