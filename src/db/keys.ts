import { MOST_ACTIVE_KEYS, type StoredKey } from "../domain/key.ts";
import type { Database, Session } from "./database.ts";
import { Prisma } from "./generated/client.ts";
import { textArray } from "./sql.ts";

const { sql } = Prisma;

const KEY_COLUMNS = sql`id, name, role,
  round(date_part('epoch', created_at) * 1000) AS "createdAt",
  round(date_part('epoch', revoked_at) * 1000) AS "revokedAt"`;

type ActiveKey = Pick<StoredKey, "id" | "name" | "role"> & { digest: string };

/** Null if there are too many active keys already. */
export function insertKey(db: Database, key: ActiveKey): Promise<StoredKey | null> {
  return db.transaction(async (tx) => {
    // Makes the count exact, and holds up no read.
    await tx.execute(sql`LOCK api_keys IN SHARE ROW EXCLUSIVE MODE`);
    const { rows } = await tx.commitWith<StoredKey>(sql`
      INSERT INTO api_keys (id, name, role, digest, created_at)
      SELECT ${key.id}, ${key.name}, ${key.role}, ${key.digest}, clock_timestamp()
      WHERE (SELECT count(*) FROM api_keys WHERE revoked_at IS NULL) < ${MOST_ACTIVE_KEYS}
      RETURNING ${KEY_COLUMNS}`);
    return rows[0] ?? null;
  });
}

/** A repeat keeps the first time. It still writes, so it waits for the standby as the first did. */
export async function markRevoked(db: Database, id: string): Promise<StoredKey | null> {
  const { rows } = await db.write<StoredKey>(sql`
    UPDATE api_keys SET revoked_at = coalesce(revoked_at, now()) WHERE id = ${id}
    RETURNING ${KEY_COLUMNS}`);
  return rows[0] ?? null;
}

export async function listKeys(db: Database): Promise<StoredKey[]> {
  const all = sql`SELECT ${KEY_COLUMNS} FROM api_keys ORDER BY created_at, id`;
  return (await db.search<StoredKey>(all)).rows;
}

export async function readActiveKeys(db: Session): Promise<ActiveKey[]> {
  const active = sql`SELECT id, name, role, digest FROM api_keys WHERE revoked_at IS NULL`;
  return (await db.query<ActiveKey>(active)).rows;
}

export async function readKeyNames(
  db: Session,
  ids: readonly string[],
): Promise<Map<string, string>> {
  const { rows } = await db.query<{ id: string; name: string }>(sql`
    SELECT id, name FROM api_keys WHERE id = ANY(${textArray(ids)})`);
  return new Map(rows.map(({ id, name }) => [id, name]));
}
