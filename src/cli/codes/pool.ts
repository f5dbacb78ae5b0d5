// What the commands on a pool share.
import { setTimeout as sleep } from "node:timers/promises";
import { readConfig } from "../../config.ts";
import { isUnavailable } from "../../db/errors.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { Contention, OperatorError } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";
import { isRefusal, type CodesResult, type CodesSuccess } from "../../domain/result.ts";
import type { Services } from "../../services/services.ts";
import { couponNamed, withServices } from "../with-services.ts";

export function withCoupon(
  named: string,
  work: (services: Services, coupon: Coupon) => Promise<void>,
): Promise<void> {
  return withServices(async (services) => {
    const coupon = await couponNamed(services, named);
    await work(services, coupon).catch((error: unknown) => {
      if (!isUnavailable(error)) throw error;
      throw new OperatorError("The database is not answering. Run the same command again.");
    });
  });
}

/** The embedded database has one session, so a server's requests wait for the whole of each call. */
export function chunkSize(): number {
  return readConfig().DATABASE_URL ? LIMITS.codesPerCall : 1_000;
}

const ATTEMPTS = 10;
const RETRY_MS = 250;

/** One call of a run. A busy coupon is waited for, and any other refusal ends the command. */
export async function addChunk(call: () => Promise<CodesResult>): Promise<CodesSuccess> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const result = await call();
    if (!isRefusal(result)) return result;
    if (result.code !== "CONTENDED") throw new OperatorError(result.message);
    await sleep(RETRY_MS);
  }
  throw new Contention("The coupon stayed locked.");
}
