import type { Database } from "./database.ts";
import { Prisma } from "./generated/client.ts";

/** Rejects unless a write would work now. It changes nothing. */
export function probeWrite(db: Database): Promise<void> {
  return db.transaction(async (tx) => {
    // With this little memory the series goes to a temporary file, which a full disk refuses.
    await tx.execute(Prisma.sql`SET LOCAL work_mem = '64kB'`);
    // A row lock is logged, so this commit waits for the disk and the standby as a claim's does.
    await tx.commitWith(Prisma.sql`
      SELECT (SELECT count(*) FROM generate_series(1, 10000)) FROM storage_format FOR KEY SHARE`);
  });
}
