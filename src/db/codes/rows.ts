import { Prisma } from "../generated/client.ts";

/** A select list on `pool_codes` whose rows are `PoolCode`s. */
export const POOL_CODE_COLUMNS = Prisma.raw(`key, code, coupon_id AS "couponId",
  batch_id AS "batchId", position, claim_id AS "claimId", revoked`);
