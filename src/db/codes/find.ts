import type { PoolCode, PoolCodeStatus } from "../../domain/pool.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";

const { sql, empty, raw } = Prisma;

/** A select list on `pool_codes` whose rows are `PoolCode`s. */
export const POOL_CODE_COLUMNS = raw(`key, code, coupon_id AS "couponId",
  batch_id AS "batchId", position, claim_id AS "claimId", revoked`);

/** A stretch of one pool: the positions above `after`, up to and including `through`. */
interface CodeRange {
  couponId: string;
  after: number;
  through: number;
  limit: number;
  batchId?: string | null;
  status?: PoolCodeStatus | null;
}

/** `poolCodeStatus` again, because a filter has to run where the rows are. */
const HAS_STATUS = {
  UNUSED: sql`AND claim_id IS NULL AND NOT revoked`,
  USED: sql`AND claim_id IS NOT NULL`,
  REVOKED: sql`AND claim_id IS NULL AND revoked`,
};

/** No index has the status or the batch, since each would slow a hand-out. So keep the range narrow. */
export async function listCodes(db: Session, range: CodeRange): Promise<PoolCode[]> {
  const { couponId, after, through, limit, batchId, status } = range;
  const { rows } = await db.query<PoolCode>(sql`
    SELECT ${POOL_CODE_COLUMNS} FROM pool_codes
    WHERE coupon_id = ${couponId} AND position > ${after} AND position <= ${through}
      ${batchId ? sql`AND batch_id = ${batchId}` : empty} ${status ? HAS_STATUS[status] : empty}
    ORDER BY position LIMIT ${limit}`);
  return rows;
}

/** By key, which is the code as look-ups normalise it. */
export async function readPoolCodes(
  db: Session,
  keys: Iterable<string>,
): Promise<Map<string, PoolCode>> {
  const { rows } = await db.query<PoolCode>(sql`
    SELECT ${POOL_CODE_COLUMNS} FROM pool_codes WHERE key = ANY(${textArray(keys)}) ORDER BY key`);
  return new Map(rows.map((code) => [code.key, code]));
}
