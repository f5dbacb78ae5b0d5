import type { PoolCode } from "../../domain/pool.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import { POOL_CODE_COLUMNS } from "./rows.ts";

/** By key, which is the code as look-ups normalise it. */
export async function readPoolCodes(
  db: Session,
  keys: Iterable<string>,
): Promise<Map<string, PoolCode>> {
  const { rows } = await db.query<PoolCode>(Prisma.sql`
    SELECT ${POOL_CODE_COLUMNS} FROM pool_codes WHERE key = ANY(${textArray(keys)}) ORDER BY key`);
  return new Map(rows.map((code) => [code.key, code]));
}
