import { listCodes } from "../../db/codes/find.ts";
import { authorise, type Caller } from "../../domain/caller.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { checkOrThrow } from "../../domain/input/check.ts";
import { codePageInput, type PageArguments } from "../../domain/input/page.ts";
import { toPage, type Page } from "../../domain/page.ts";
import type { PoolCode, PoolCodeStatus } from "../../domain/pool.ts";
import type { Services } from "../services.ts";
import { batchOf } from "./pool.ts";

export async function findCodes(
  { db }: Pick<Services, "db">,
  caller: Caller,
  coupon: Coupon,
  given: PageArguments & { status?: PoolCodeStatus | null; batchId?: string | null },
): Promise<Page<PoolCode>> {
  authorise(caller, "edit");
  const request = checkOrThrow(codePageInput, given);
  const { first, status, batchId } = request;
  const { pool } = coupon;
  if (!pool) return toPage([], request);
  // Where the counts show that no code has the status, they spare a walk through the whole pool.
  const matching = status === "UNUSED" ? pool.unused : pool.total - pool.unused;
  if (status && matching === 0) return toPage([], request);
  const batch = batchId == null ? undefined : await batchOf(db, coupon, batchId);
  if (batch === null) return toPage([], request);

  const after = Math.max(
    Number(request.after ?? 0),
    (batch?.firstPosition ?? 0) - 1,
    status === "UNUSED" ? Math.max(pool.handedOutThrough, batch?.revokedThrough ?? 0) : 0,
  );
  const through = batch?.lastPosition ?? pool.total;
  const range = { couponId: coupon.id, after, through, limit: first + 1, batchId, status };
  return toPage(await listCodes(db, range), request);
}
